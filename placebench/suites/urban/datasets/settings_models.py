"""The blocks of an urban dataset's settings: regions, indicators and imagery."""

import calendar
import re
from datetime import date
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, BeforeValidator, Field, TypeAdapter, ValidationInfo, model_validator

from placebench.config.settings import FileSettings, InputPath, Settings, path_alone

ESRI_TILES = (
    "https://server.arcgisonline.com/ArcGIS/rest/services/World_Imagery/MapServer/tile/{z}/{y}/{x}"
    "?blankTile=false"
)
_PATH: TypeAdapter[Path] = TypeAdapter(InputPath)


def is_address(text: object) -> bool:
    return isinstance(text, str) and text.startswith(("http://", "https://"))


def _file_or_address(given: str | Path, info: ValidationInfo) -> str | Path:
    return given if is_address(given) else _PATH.validate_python(given, context=info.context)


def _texts(given: Any) -> Any:
    values = given if isinstance(given, list | tuple) else [given]
    return [str(value).lower() if isinstance(value, bool) else value for value in values]


def _conditions(given: Any) -> Any:
    if not isinstance(given, dict):
        return given
    return {name: test if isinstance(test, dict) else {"one_of": test} for name, test in given.items()}


def _day(given: Any, info: ValidationInfo) -> Any:
    """A year or a month stands for its first day in `since`, and for its last in `until`."""
    if not (parts := re.fullmatch(r"([12]\d{3})(?:-(0?[1-9]|1[0-2]))?", str(given))):
        return given
    is_end = info.field_name == "until"
    year, month = int(parts[1]), int(parts[2] or (12 if is_end else 1))
    return date(year, month, calendar.monthrange(year, month)[1] if is_end else 1)


def _needs_terms(service: str, restriction: str) -> ValueError:
    return ValueError(
        f"{service}'s terms {restriction}; read them, and set `accept_terms: true` if your licence allows it"
    )


Source = Annotated[str | Path, AfterValidator(_file_or_address)]
"""A file of the user's, or a web address that is downloaded once."""
_Values = str | float | bool | list[str | float | bool]
Texts = Annotated[list[str], Field(min_length=1), BeforeValidator(_texts, json_schema_input_type=_Values)]
Marks = Annotated[list[str], BeforeValidator(_texts, json_schema_input_type=_Values)]
Day = Annotated[date, BeforeValidator(_day, json_schema_input_type=date | int | str)]
KeyName = Annotated[str, Field(pattern=r"^[A-Za-z_][A-Za-z0-9_]*$")]


class Condition(Settings):
    """A test of one column, ignoring case. A bare value or a list is short for `one_of`."""

    one_of: Texts | None = None
    """Keep rows that have one of these values."""
    none_of: Texts | None = None
    """Keep rows that have none of these values."""
    contains: str | None = None
    """Keep rows that hold this text, such as the year of a date."""


Where = Annotated[
    dict[str, Condition], BeforeValidator(_conditions, json_schema_input_type=dict[str, Condition | _Values])
]


class Boundary(FileSettings):
    """A file of polygons."""

    place: ClassVar[str] = "under `regions.within`"

    path: Source
    """GeoJSON, a shapefile (zipped or not), a GeoPackage or GeoParquet."""
    crs: str | None = None
    """The coordinate system, such as `EPSG:27700`. Default: the file's own."""
    where: Where = Field(default_factory=dict)
    """Keep the polygons whose columns pass these tests."""


class Regions(FileSettings):
    """Polygons from a file, or map tiles over a box or over that file's polygons."""

    place: ClassVar[str] = "under `regions`"

    path: Source | None = None
    """GeoJSON, a shapefile (zipped or not), a GeoPackage or GeoParquet."""
    id: str | None = None
    """The column that identifies a polygon. Default: one with a usual name, such as `GEOID`."""
    crs: str | None = None
    """The coordinate system, such as `EPSG:27700`. Default: the file's own."""
    where: Where = Field(default_factory=dict)
    """Keep the polygons whose columns pass these tests."""
    bbox: tuple[float, float, float, float] | None = None
    """West, south, east and north, in degrees: the tiles that overlap this box."""
    zoom: int | None = Field(default=None, ge=0, le=22)
    """The tiles' zoom. Default: 15 with `bbox`. With `path`, it asks for tiles and not polygons."""
    within: Boundary | None = None
    """Keep the regions that lie mostly inside this boundary, such as a city's limits."""
    city: str | None = None
    """The column that names a polygon's city. Default: one named `city` or `CityName`."""
    country: str | None = None
    """The column that names its country. Default: one with a usual name, such as `country`."""
    kind: str | None = None
    """What a prompt calls a region, such as `ward`. Default: from the ids, else `neighbourhood`."""

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if (self.path is None) == (self.bbox is None):
            raise ValueError("set either `path` or `bbox`")
        if self.bbox:
            west, south, east, north = self.bbox
            if not (-180 <= west < east <= 180 and -90 <= south < north <= 90):
                raise ValueError("give `bbox` as [west, south, east, north] in degrees, each side in order")
            if (
                unused := {*FileSettings.model_fields, "id", "crs", "where", "city", "country"}
                & self.model_fields_set
            ):
                raise ValueError(f"`{min(unused)}` describes a file; drop it, or use `path`")
        return self


class Crosswalk(FileSettings):
    """A table that links the ids of an indicator's table to regions. A bare path is short for `path`."""

    place: ClassVar[str] = "under `crosswalk`"

    path: Source
    """The table."""
    id: str | None = None
    """Its column of the indicator's ids. Default: a usual name for ZIP codes."""
    region: str | None = None
    """Its column of region ids. Default: a usual name for tracts."""
    weight: str | None = None
    """A column with the part of the indicator's area that lies in the region, such as `RES_RATIO`, or with
    the area or people that they share. Default: equal weights."""
    decimal: Literal[".", ","] | None = None
    """Its decimal mark, where its weights leave it in doubt."""


class Overlap(Boundary):
    """The polygons that an indicator's table is about. A bare path is short for `path`."""

    place: ClassVar[str] = "under `overlap`"

    id: str | None = None
    """Their column of the table's ids. Default: one named as the table's, or with a usual name."""


_FOR_VALUES = {"value", "where", "decimal", "zero", "brackets", "sheet", "encoding"}
_SETTINGS_OF = {
    "table": {*_FOR_VALUES, "id", "numerator", "denominator", "crosswalk", "overlap", "crs"},
    "points": {*_FOR_VALUES, "lat", "lon", "crs", "distinct", "unlocated"},
    "raster": {"band", "crs"},
}
_STATS_OF = {
    "table": ("mean", "sum"),
    "points": ("count", "mean", "median", "sum"),
    "raster": ("mean", "sum", "window_mean"),
}


class Indicator(FileSettings):
    """Where an indicator's values come from: one of `table`, `points` and `raster`, else the catalogue."""

    place: ClassVar[str] = "on the indicator"

    table: Source | None = None
    """A table or a GIS file with a row for each region, or for each of some other areas."""
    points: Source | None = None
    """A table or a GIS file of located rows."""
    raster: Source | None = None
    """A GeoTIFF or a NetCDF file."""
    id: str | Texts | None = None
    """The table's column of ids, or several that are joined in order. Default: one with a usual name, such as
    `GEO_ID`."""
    value: str | None = None
    """The column of values."""
    numerator: Texts | None = None
    """Columns whose sum, over that of `denominator`, gives a percentage."""
    denominator: Texts | None = None
    """See `numerator`."""
    where: Where = Field(default_factory=dict)
    """Keep the rows whose columns pass these tests."""
    crosswalk: Annotated[
        Crosswalk | None,
        BeforeValidator(path_alone, json_schema_input_type=Crosswalk | str | None),
    ] = None
    """Links the table's ids to regions. `stat: sum` shares out a count by weight, and `mean` averages."""
    overlap: Annotated[
        Overlap | bool, BeforeValidator(path_alone, json_schema_input_type=Overlap | str | bool)
    ] = False
    """Links the table's rows to regions by the area that they share: a file of their polygons, or true if
    `table` has them."""
    stat: Literal["count", "mean", "median", "sum", "window_mean"] | None = None
    """How a region's rows, points or cells combine. `window_mean` is CityLens's rule for rasters."""
    lat: str | None = None
    """The points' column of latitudes or northings. Default: one with a usual name."""
    lon: str | None = None
    """The points' column of longitudes or eastings. Default: one with a usual name."""
    distinct: str | None = None
    """The points' column of event ids, where one event has several rows. Its first located row counts."""
    unlocated: Where = Field(default_factory=dict)
    """Tests for rows put at a stand-in place, such as a police station. No row at such a place counts."""
    crs: str | None = None
    """The coordinate system: a code, or for points `bd09` or `gcj02`. Default: the file's, else WGS 84."""
    band: int = Field(default=1, ge=1)
    """The raster's band; in NetCDF, the step in time or height."""
    nodata: float | None = None
    """A number that means "unknown", beyond what the file declares."""
    missing: Marks = Field(default_factory=list)
    """Marks and numbers that stand for no figure, beyond those that can mean nothing else."""
    zero: Marks = Field(default_factory=list)
    """Marks and numbers that stand for zero, such as `-` in many census tables."""
    brackets: Literal["negative", "flag"] | None = None
    """What brackets round a number mean: that it is negative, or only that it is unsure."""
    scale: float = 1
    """Multiplies the result, such as 100 to turn shares into percentages. A ratio is one already."""
    decimal: Literal[".", ","] | None = None
    """The table's decimal mark, where its numbers leave it in doubt."""
    unit: str | None = None
    """The unit or currency. Default: the catalogue's."""
    wording: str | None = None
    """How a prompt names the indicator. Default: the catalogue's, else its name."""
    domain: str | None = None
    """Indicators of one domain are checked for redundancy. Default: the catalogue's."""

    @property
    def kind(self) -> str | None:
        return next((kind for kind in _SETTINGS_OF if getattr(self, kind) is not None), None)

    @model_validator(mode="after")
    def _fits_its_kind(self) -> Self:
        if self.kind is None:
            return self
        if sum(getattr(self, kind) is not None for kind in _SETTINGS_OF) > 1:
            raise ValueError("set only one of `table`, `points` and `raster`")
        if unused := self.model_fields_set & set().union(*_SETTINGS_OF.values()) - _SETTINGS_OF[self.kind]:
            raise ValueError(f"`{min(unused)}` does not apply to `{self.kind}`; drop it")
        if self.stat and self.stat not in _STATS_OF[self.kind]:
            raise ValueError(f"for `{self.kind}`, set `stat` to one of {', '.join(_STATS_OF[self.kind])}")
        is_ratio = bool(self.numerator or self.denominator)
        if self.table and (bool(self.value) == is_ratio or bool(self.numerator) != bool(self.denominator)):
            raise ValueError("set either `value`, or both `numerator` and `denominator`")
        if is_ratio and self.stat == "mean":
            raise ValueError("a ratio is one of sums; drop `stat`")
        if self.crosswalk and self.overlap:
            raise ValueError("set either `crosswalk` or `overlap`")
        if self.overlap and self.value and not self.stat:
            raise ValueError(
                "with `overlap`, set `stat` to `sum` for a count, or to `mean` for a rate or an average"
            )
        if self.table and self.crs and self.overlap is not True:
            raise ValueError("`crs` does not apply to `table` without `overlap: true`; drop it")
        if both := set(self.missing) & set(self.zero):
            raise ValueError(f"'{min(both)}' is under both `missing` and `zero`; keep one")
        if self.points and self.stat and (self.stat == "count") == bool(self.value):
            raise ValueError("`stat: count` takes no `value`, and the others need one; set them to agree")
        return self


class Service(Settings):
    """What imagery from a service may set."""

    api_key_env: KeyName | None = None
    """The environment variable, or line of `.env`, that holds the key. Default: the service's usual one."""
    accept_terms: bool = False
    """Whether you accept the terms of Google, Baidu or Esri, which restrict this use."""
    concurrency: int = Field(8, ge=1, le=256)
    """Most downloads in flight."""
    rpm: float | None = Field(None, gt=0)
    """Requests a minute. Default: a rate within the service's limits."""
    credit: str | None = None
    """Who made the pictures, where they carry no credit of their own."""


class StreetViews(FileSettings, Service):
    """Street views from your own files, or from a service."""

    place: ClassVar[str] = "under `street_views`"

    path: InputPath | None = None
    """A table of `file`, `lat` and `lon`, or a folder of photos with GPS tags."""
    source: Literal["mapillary", "kartaview", "google", "baidu"] | None = None
    """The service. Default: `mapillary`, unless `path` is set."""
    base_url: str | None = Field(None, pattern=r"^https?://")
    """The service's address. Default: its own."""
    per_region: int = Field(10, ge=1, le=100)
    """How many views a region gets."""
    min_per_region: int | None = Field(None, ge=1)
    """A region with fewer is dropped. Default: `per_region`."""
    since: Day | None = None
    """Use views taken from this year, month or day on, such as `2019` or `2019-06`."""
    until: Day | None = None
    """Use views taken up to the end of this year, month or day."""

    @property
    def period(self) -> tuple[date, date] | None:
        return (self.since or date.min, self.until or date.max) if self.since or self.until else None

    @property
    def fewest(self) -> int:
        return self.min_per_region or self.per_region

    @model_validator(mode="after")
    def _is_usable(self) -> Self:
        if self.path and self.source:
            raise ValueError("set either `path` or `source`")
        if self.fewest > self.per_region:
            raise ValueError("`min_per_region` is above `per_region`; lower it")
        if self.period and self.period[0] > self.period[1]:
            raise ValueError("`since` is after `until`; swap them")
        if self.period and self.source == "baidu":
            raise ValueError("Baidu does not say when a view was taken; drop `since` and `until`")
        if self.source in ("google", "baidu") and not self.accept_terms:
            raise _needs_terms(
                self.source.title(), "restrict storing its pictures and testing models on them"
            )
        return self


class Satellite(Service):
    """Satellite pictures cut from your own GeoTIFFs, or from a tile service."""

    raster: Source | Annotated[list[Source], Field(min_length=1)] | None = None
    """A GeoTIFF, a folder or an archive of them, or a list of these. Where they overlap, the first shows."""
    bands: tuple[int, int, int] | None = None
    """Its red, green and blue bands. Default: as the file says, else the first three."""
    tiles: str | None = None
    """`esri`, or an address with `{z}`, `{x}` and `{y}`, and `{key}` if it needs the key."""
    max_zoom: int = Field(19, ge=0, le=22)
    """The service's deepest zoom."""
    size: int = Field(256, ge=32, le=2048)
    """The picture's side, in pixels."""

    @property
    def template(self) -> str:
        address = ESRI_TILES if self.tiles == "esri" else (self.tiles or "").replace("{s}", "a")
        return address if "{z}" in address else address.replace("/15/", "/{z}/")

    @property
    def is_esri(self) -> bool:
        host = urlsplit(self.template).hostname or ""
        return host.endswith(("arcgisonline.com", ".arcgis.com"))

    @model_validator(mode="after")
    def _is_usable(self) -> Self:
        if (self.raster is None) == (self.tiles is None):
            raise ValueError("set either `raster` or `tiles`")
        if self.tiles and not (
            is_address(self.template) and all(f"{{{axis}}}" in self.template for axis in "zxy")
        ):
            raise ValueError("set `tiles` to `esri`, or to a web address with {z}, {x} and {y}")
        if "{key}" in self.template and not self.api_key_env:
            raise ValueError("the address has {key}; name the variable that holds it in `api_key_env`")
        if self.is_esri and not self.accept_terms:
            raise _needs_terms("Esri", "restrict exporting World Imagery for offline use")
        return self
