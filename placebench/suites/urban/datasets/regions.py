"""The regions step: shapes with ids, each in a city and a country."""

from pathlib import Path
from typing import Any

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely
from numpy.typing import ArrayLike

from placebench.errors import ConfigError, InputError, listing
from placebench.evaluation.suite import Dataset
from placebench.geo import gazetteer
from placebench.graph.step import Finding, Output
from placebench.readers.tables.gis import read_features, sidecars
from placebench.suites.urban.datasets import ids, pooling, shapes, tiles
from placebench.suites.urban.datasets.city_columns import read_cities
from placebench.suites.urban.datasets.city_guesses import CITY_CHECK, guess_cities
from placebench.suites.urban.datasets.files import obtain
from placebench.suites.urban.datasets.parts import Part, parts_of
from placebench.suites.urban.datasets.settings_models import Boundary, Regions
from placebench.suites.urban.datasets.tables import REGION_SHAPES, REGIONS

_COUNTRY_COLUMNS = ("country", "country_code", "CountryName")


def build_regions(dataset: Dataset[Any]) -> Output:
    if dataset.settings.combine:
        return Output({table: pooling.pooled(dataset, table) for table in (REGIONS, REGION_SHAPES)})
    output = Output()
    if dataset.settings.task_files:
        from placebench.suites.urban.datasets.task_files import read_tasks

        found = _placed(
            read_tasks(dataset, output).regions, dataset.settings.city, dataset.settings.country, output
        )
    else:
        found = pd.concat(_of_part(dataset, part, output) for part in parts_of(dataset.settings))
    if dataset.settings.city:  # It overrides whatever the file says.
        output.findings = [own for own in output.findings if own.check != CITY_CHECK]
    found = found.sort_index().rename_axis("region_id").reset_index()
    outlines = found.pop("shape").to_numpy()
    output.tables[REGIONS] = found.assign(
        area_km2=shapely.area(shapes.moved(outlines, shapes.WGS84, shapes.EQUAL_AREA)) / 1e6,
        outline=shapely.to_geojson(_simplified(outlines)),
    )
    output.tables[REGION_SHAPES] = found[["region_id"]].assign(wkb=shapely.to_wkb(outlines, hex=True))
    return output


def read_regions(dataset: Dataset[Any]) -> pd.DataFrame:
    """The built regions by id, each with its exact `shape`."""
    regions = dataset.tables.read(REGIONS).set_index("region_id")
    wkb = dataset.tables.read(REGION_SHAPES).set_index("region_id")["wkb"]
    return regions.assign(shape=shapely.from_wkb(wkb[regions.index].to_numpy(object, na_value=None)))


def _of_part(dataset: Dataset[Any], part: Part, output: Output) -> pd.DataFrame:
    settings = part.regions
    if settings.bbox or settings.zoom is not None:
        found = _tiled(dataset, settings, output)
    else:
        found = _identified(*_polygons(dataset, settings, output), settings, output)
    if settings.within:
        limits = shapely.union_all(_polygons(dataset, settings.within, output)[0].geometry)
        own = found["shape"].to_numpy()
        found = found[shapely.area(shapely.intersection(own, limits)) > shapely.area(own) / 2]
        if found.empty:
            raise InputError(
                "No region lies mostly inside `regions.within`; check both files and their `crs`."
            )
    found = _placed(found, part.city, part.country, output).assign(kind=settings.kind or found["kind"])
    return found.set_axis(part.prefix + found.index)


def _tiled(dataset: Dataset[Any], settings: Regions, output: Output) -> pd.DataFrame:
    def over(areas: ArrayLike) -> pd.DataFrame:
        zoom = tiles.ZOOM if settings.zoom is None else settings.zoom
        return pd.DataFrame({"shape": pd.Series(tiles.tiles_over(areas, zoom)), "kind": tiles.KIND})

    if settings.bbox:
        return over([shapely.box(*settings.bbox)])
    features, path = _polygons(dataset, settings, output)
    found = over(areas := features.geometry.to_numpy())
    for field in ("city", "country"):
        if column := getattr(settings, field):
            nearest = shapely.STRtree(areas).nearest(shapely.centroid(found["shape"].to_numpy()))
            texts = (
                read_cities(features, column, path, output)
                if field == "city"
                else shapes.column_texts(features, column, path)
            )
            found[field] = texts.array[nearest]
    return found


def _polygons(
    dataset: Dataset[Any], settings: Regions | Boundary, output: Output
) -> tuple[gpd.GeoDataFrame, Path]:
    """A file's polygons, valid and in WGS 84, with `was_invalid`."""
    assert settings.path
    path = obtain(dataset.home, settings.path, output)
    output.inputs += sidecars(path)
    features, doubts = shapes.filtered(read_features(settings.file(path)), settings.where, path)
    output.findings += [Finding("regions_are_sound", doubt) for doubt in doubts]
    outlines = shapes.repaired(shapes.in_degrees(features, settings.crs, path))
    is_polygon = ~shapely.is_missing(outlines)
    if not is_polygon.any():
        raise InputError(f"{path.name} holds no polygons; name a file of areas, not of points or lines.")
    if not is_polygon.all():
        message = f"These features of {path.name} have no area and were left out; give each a polygon."
        numbers = [f"feature {n + 1}" for n in features.index[~is_polygon]]
        output.findings.append(Finding("regions_are_sound", message, numbers))
    west, _, east, _ = shapely.bounds(shapely.get_parts(outlines)).T
    if (east - west > 180).any():
        raise InputError(
            f"{path.name} has a polygon across the 180th meridian; split it there, or filter it out."
        )
    features = features.assign(was_invalid=~shapely.is_valid(features.geometry.to_numpy()))
    return features.set_geometry(gpd.GeoSeries(outlines, features.index, shapes.WGS84), crs=shapes.WGS84)[
        is_polygon
    ], path


def _identified(features: gpd.GeoDataFrame, path: Path, settings: Regions, output: Output) -> pd.DataFrame:
    id_column = settings.id
    if id_column == "id" and not shapes.find_column(features, ["id"]) and "fid" in features:
        id_column = "fid"
    if not (id_column := id_column or shapes.find_column(features, [*ids.USUAL_COLUMNS, "name"])):
        columns = listing(features.columns.difference([features.geometry.name, "was_invalid"]), most=25)
        raise ConfigError(
            f"{path.name} has no id column with a usual name; set `regions.id` to one of {columns}."
        )
    names = ids.restored(shapes.column_texts(features, id_column, path), path.name)
    if names.isna().all():
        raise InputError(f"No feature of {path.name} has a {id_column}; set `regions.id` to another column.")
    if len(nameless := names.index[names.isna()]):
        message = (
            f"These features of {path.name} have no {id_column} and were left out; fill it in to use them."
        )
        output.findings.append(Finding("regions_are_sound", message, [f"feature {n + 1}" for n in nameless]))
        features, names = features.drop(nameless), names.dropna()
    found = pd.DataFrame({"shape": features.geometry.to_numpy()}, pd.Index(names))
    found["city"] = read_cities(features, settings.city, path, output).array
    if column := settings.country or shapes.find_column(features, _COUNTRY_COLUMNS):
        found["country"] = shapes.column_texts(features, column, path).array
    if len(mended := names[features["was_invalid"]]):
        message = f"Invalid shapes in {path.name} were repaired; look at their `outline` in the regions view."
        output.findings.append(Finding("regions_are_sound", message, list(mended)))
    if len(repeated := found.index[found.index.duplicated()].unique()):
        message = f"Features of {path.name} that share an id were merged; if they differ, set `regions.id`."
        output.findings.append(Finding("regions_are_sound", message, list(repeated)))
        found = found.groupby(level=0).agg({**dict.fromkeys(found, "first"), "shape": shapely.union_all})
    return found.assign(
        kind=ids.kind_of(found.index.str.replace(ids.CENSUS_PREFIX, "", regex=True)) or "neighbourhood"
    )


def _placed(found: pd.DataFrame, city: str | None, country: str | None, output: Output) -> pd.DataFrame:
    """Adds a central point. The city and country are the settings', else the file's, else the gazetteer's."""
    outlines = found["shape"].to_numpy()
    centres = shapely.centroid(outlines)
    centres = np.where(shapely.contains(outlines, centres), centres, shapely.point_on_surface(outlines))
    found = found.reindex(columns=["shape", "kind", "city", "country"]).astype(
        {"city": "str", "country": "str"}
    )
    found = found.assign(lat=shapely.get_y(centres), lon=shapely.get_x(centres))
    if country and not gazetteer.find_country(country):
        raise ConfigError(f"'{country}' is no known country; set `country` to its two-letter code.")
    found = found.assign(city=city or found["city"], country=country or found["country"])
    known = {name: gazetteer.find_country(name) for name in found["country"].dropna().unique()}
    found["country"] = (
        found["country"].map({name: is_.code for name, is_ in known.items() if is_}).astype("str")
    )
    unplaced = found[found[["city", "country"]].isna().any(axis=1) & found["lat"].notna()]
    if len(unplaced):
        points = unplaced["lat"].to_numpy(), unplaced["lon"].to_numpy()
        codes = gazetteer.places_at(*points)["country_code"].fillna(
            gazetteer.nearest_towns(*points)["country_code"]
        )
        found = found.fillna({"country": codes.set_axis(unplaced.index)})
    if unplaced["city"].isna().any():
        cities, doubts = guess_cities(unplaced, unplaced["city"].isna())
        found = found.fillna({"city": cities})
        output.findings += doubts
    return found


def _simplified(outlines: np.ndarray) -> np.ndarray:
    """Enough for a map of a city: within a hundredth of the region's width, and to six decimals."""
    simple = shapely.simplify(outlines, np.nan_to_num(np.sqrt(shapely.area(outlines))) / 100)
    return shapely.transform(shapely.orient_polygons(simple), lambda corners: corners.round(6))
