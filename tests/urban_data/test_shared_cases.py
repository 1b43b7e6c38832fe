"""Small files from statistics offices, each standing for a kind. They are read where they lie."""

import pytest

from placebench.errors import InputError
from placebench.readers.yaml_io import read_document
from tests.needs import SHARED_DATA, need
from tests.urban_data.helpers import Built

CASES = SHARED_DATA.parent / "cases"
_FILES = ("path", "table", "points", "raster")


def _placed(block, folder):
    if not isinstance(block, dict):
        return block
    return {key: str(folder / own) if key in _FILES else _placed(own, folder) for key, own in block.items()}


@pytest.fixture
def case(make_home):
    """Builds a case, with more settings for the indicators that are named."""
    need(CASES.is_dir(), "needs ../shared/cases")

    def case(name, **more):
        settings = read_document(CASES / name / "placebench.yaml")["datasets"]["d"]
        for indicator, extra in more.items():
            settings["indicators"][indicator] |= extra
        return Built(make_home(datasets={"d": _placed(settings, CASES / name)}), "d", "region_labels")

    return case


def values(built, indicator):
    return list(built.values(indicator).values())


def test_dutch_codes_are_no_labels(case):
    built = case("cbs-fillers")
    assert (built.values("a"), built.values("b")) == ({"A": 31, "D": 28}, {"A": 31, "C": 45, "D": 28})
    assert built.finding("a: 2 rows of t.csv hold a mark") == ["B", "C"]


def test_a_withheld_figure_is_missing_and_counted(case):
    built = case("estat-x")
    assert values(built, "pop") == [53, 72]
    assert built.finding("('X')") == ["272180010"]


def test_a_dash_is_zero_once_the_user_says_so(case):
    with pytest.raises(InputError, match=r'set `zero` to \["-"\] if it means none, or else `missing`'):
        case("estat-dash")
    assert values(case("estat-dash", kids={"zero": "-"}), "kids") == pytest.approx(
        [5.660, 1.389, 6.25], abs=1e-3
    )


@pytest.mark.parametrize("table", ["t.tsv", "as-published.tsv"])
def test_a_flagged_figure_is_its_figure(case, table):
    assert case("eurostat-flags", pov={"table": table}).values("pov") == {"AT": 18, "AT11": 15.1}


def test_one_of_several_sheets_is_named(case):
    with pytest.raises(InputError, match=r"set `sheet` to one of 'R6\.5\.1', 'R6\.6\.1'"):
        case("sheets")
    assert values(case("sheets", pop={"sheet": "R6.5.1"}), "pop") == [3233, 2877]


def test_counts_are_shared_out_and_a_ratio_comes_from_its_parts(case):
    with pytest.raises(InputError, match=r"pop: .* set `stat` to `sum`"):
        case("crosswalk")
    built = case("crosswalk", pop={"stat": "sum"})
    assert (values(built, "pop"), values(built, "deg")) == ([4000, 1000, 1000], [40, 20, 20])


def test_connecticut_s_tracts_are_found_under_their_new_codes(case):
    built = case("connecticut")
    features = read_document(CASES / "connecticut" / "r.geojson")["features"]
    found = built.values("x")
    assert [found[feature["properties"]["GEOID"]] for feature in features] == list(range(100, 141))
    assert len(built.finding("Connecticut's 2022 recoding")) == 41


def test_a_label_is_a_column_of_the_boundaries(case):
    assert values(case("attribute-in-boundaries"), "pop") == [1119, 1175, 380, 530, 421, 576]


def test_features_with_no_id_are_left_out_and_named(case):
    built = case("blank-id-feature")
    assert values(built, "v") == [1, 2]
    assert built.finding("have no SCHLUESSEL") == ["feature 3", "feature 4"]


def test_a_shapefile_s_encoding_is_found(case):
    assert case("gbk-shapefile").values("v") == {"东华门街道": 1, "景山街道": 2, "交道口街道": 3}


def test_points_are_a_layer_beside_the_regions(case):
    with pytest.raises(InputError, match="on the indicator, set `layer` to one of points, polygons"):
        case("points-layer")
    assert values(case("points-layer", n={"layer": "points"}), "n") == [1, 1]


def test_a_month_of_a_netcdf_variable(case):
    with pytest.raises(InputError, match="on the indicator, set `layer` to one of pr, tas"):
        case("netcdf")
    assert values(case("netcdf", t={"layer": "tas"}), "t") == pytest.approx([26.33], abs=0.005)
