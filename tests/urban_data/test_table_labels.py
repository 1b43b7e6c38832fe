"""Tables joined by id and through a crosswalk."""

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from placebench.errors import InputError
from placebench.suites.urban.datasets import ids
from placebench.suites.urban.datasets.tables import INDICATOR_CORRELATIONS

A, B, C = TRACTS = ["06075010100", "06075010200", "06075010300"]


@pytest.fixture
def last_step():
    return "region_labels"


@pytest.fixture
def join(build, tmp_path):
    def join(text, regions=TRACTS, **indicator):
        (tmp_path / "t.csv").write_text(text)
        value = {} if "numerator" in indicator else {"value": "v"}
        return build(regions, {"table": "t.csv", **value, **indicator})

    return join


@given(
    st.integers(10**9, 57 * 10**9),
    st.sampled_from(
        ["{:011}", "{}", "{}.0", "{}.00", "{},0", "{:,}", "'{:011}", "1400000US{:011}", "{:.10e}"]
    ),
)
def test_a_damaged_id_finds_its_own_tract_and_no_neighbour(number, form):
    tracts = pd.Index([f"{number + step:011}" for step in (-1, 0, 1)], dtype="str")
    written = ids.restored(pd.Series([form.format(number)], dtype="str"), "t.csv")
    assert list(ids.match(written, tracts)) == [tracts[1]]


def test_ids_that_a_spreadsheet_rounded_are_refused(join):
    with pytest.raises(InputError, match=r"rounded ids such as 6\.07501E\+09"):
        join("id,v\n6.07501E+09,1\n6.07501E+09,2\n")


def test_ids_that_differ_only_in_zeros_stay_apart(join):
    assert join("id,v\n1,5\n01,6\n", ["01", "1"]).values() == {"1": 5, "01": 6}


def test_missing_is_never_zero_and_both_sides_of_the_join_are_reported(join):
    built = join(f"id,v\n{A},0\n{B},\n06075019900,4\n")
    assert built.values() == {A: 0}
    assert list(built.labels()["coverage"]) == [1, 0, 0]
    assert list(built.labels()["note"].dropna()) == ["no value in the table", "not in the table"]
    assert (built.unmatched("regions"), built.unmatched("table")) == ([C], ["06075019900"])
    assert built.finding("likely cause is another vintage") == [C]


def test_a_census_sentinel_is_missing_and_counted(join):
    built = join(
        f'GEO_ID,v\nGeography,Estimate!!Total\n1400000US{A},-666666666\n1400000US{B},"2,500-"\n1400000US{C},"250,000+"\n'
    )
    assert built.values() == {B: 2500, C: 250_000}
    assert built.labels().at[A, "note"] == "a Census sentinel"
    assert built.finding("1 rows of t.csv hold a Census sentinel") == [f"1400000US{A}"]
    assert built.unmatched("table") == []


def test_block_groups_are_summed_before_they_are_divided(join):
    rows = f"id,top,all\n{A}1,1,10\n{A[1:]}2,9,30\n{B}1,5,10\n{B}2,-666666666,90\n{C}1,0,0\n"
    labels = join(rows, numerator="top", denominator="all").labels()
    assert list(labels.loc[[A, B], "value"]) == [25, 50]
    assert list(labels["coverage"]) == [1, 0.5, 1]
    assert (labels.at[C, "note"], labels.at[A, "unit"]) == ("its denominator is zero", "%")


def test_a_sum_with_a_missing_part_is_missing_and_a_guessed_sum_is_warned_of(join):
    rows = f"id,v\n{A}1,1\n{A}2,3\n{B}1,5\n{B}2,\n"
    built = join(rows)
    assert built.values() == {A: 4}
    built.finding("set `stat`")
    assert join(rows, stat="mean").values() == {A: 2, B: 5}


def test_a_national_file_s_other_levels_are_not_added_to_a_tract(join):
    rows = f"GEO_ID|v\n1400000US{A}|10\n1500000US{A}1|4\n1500000US{A}2|6\n0600000US{B[1:]}|99\n"
    assert join(rows).values() == {A: 10}


def test_two_values_for_one_region_are_refused_until_a_filter_picks_one(join):
    rows = f"id,v,sex\n{A},70,Male\n{A},80,Female\n{A},70,Male\n"
    with pytest.raises(
        InputError, match=f"row 3: {A} comes again with another value; pick its rows with `where`"
    ):
        join(rows)
    assert join(rows, where={"Sex": "male"}).values() == {A: 70}
    assert join(rows, where={"sex": {"none_of": "Male"}}).values() == {A: 80}
    with pytest.raises(InputError, match="has 'Male' under sex; that column is empty"):
        join(f"id,v,sex\n{A},70,\n", where={"sex": "Male"})
    with pytest.raises(InputError, match="has 'Mail' under sex; did you mean 'male'"):
        join(rows, where={"sex": "Mail"})


def test_an_undeclared_nodata_value_names_the_setting(join):
    rows = f"id,v\n{A},-9999\n{B},3\n"
    with pytest.raises(InputError, match="set `nodata: -9999`"):
        join(rows)
    assert join(rows, nodata=-9999).values() == {B: 3}


def test_a_join_on_the_wrong_column_shows_an_id_from_each_side(join):
    assert join("id,v\nMission,1\n").finding(f"ids like Mission and the regions have ids like {A}") == TRACTS


def test_shares_under_a_percentage_are_warned_of(join):
    rows = f"id,v\n{A},0.2\n{B},0.3\n{C},0.4\n"
    join(rows, unit="%").finding("set `scale: 100`")
    built = join(rows, unit="%", scale=100)
    assert (built.values(), built.checks_failed) == ({A: 20, B: 30, C: 40}, set())


def test_a_crosswalk_gives_the_mean_of_the_zip_codes_that_have_a_value(join, tmp_path):
    links = [
        ("02134", A, 3),
        ("02135", A, 1),
        ("02135", A, 1),
        ("02135", B, 1),
        ("02136", B, 3),
        ("02136", "06075019900", 1),
    ]
    (tmp_path / "z.csv").write_text(
        "ZIP,TRACT,share\n" + "".join("{},{},{}\n".format(*link) for link in links)
    )
    rows = "RegionName,v\n2134,100\n2135,200\n2136,\n99999,5\n"
    built = join(rows, crosswalk="z.csv")
    assert (built.values(), list(built.labels()["coverage"])) == ({A: 150, B: 200}, [1, 0.5, 0])
    assert [built.unmatched(side) for side in ("regions", "crosswalk", "table")] == [
        [C],
        ["06075019900"],
        ["99999"],
    ]
    built = join(rows, crosswalk={"path": "z.csv", "weight": "share"})
    assert (built.values(), list(built.labels()["coverage"])) == ({A: 125, B: 200}, [1, 0.25, 0])


def test_a_crosswalk_that_links_nothing_is_explained(join, tmp_path):
    (tmp_path / "z.csv").write_text("ZIP,TRACT\n60601,17031010100\n")
    assert join("ZIP,v\n60601,1\n", crosswalk="z.csv").finding("ids like 17031010100") == TRACTS
    (tmp_path / "z.csv").write_text("ZIP,TRACT\n")
    with pytest.raises(InputError, match="has no rows with both ids"):
        join("ZIP,v\n60601,1\n", crosswalk="z.csv")


def test_a_filter_sees_through_accents_widths_spaces_and_full_stops(join):
    rows = f"id,v,place\n{A},1,Cafe\u0301 Bar\n{B},2,ＣＡＦÉ  bar.\n{C},3,Cafe Bar\n"
    assert join(rows, where={"place": "Café Bar"}).values() == {A: 1, B: 2}


def test_redundancy_is_judged_within_a_domain(build, tmp_path):
    (tmp_path / "t.csv").write_text(
        "id,up,down,odd\n" + "".join(f"{n},{n},{9 - n},{n % 2}\n" for n in range(5))
    )
    columns = {"obesity": "up", "cancer": "down", "diabetes": "odd", "gdp": "up"}
    built = build(
        range(5), indicators={name: {"table": "t.csv", "value": column} for name, column in columns.items()}
    )
    pairs = built.read(INDICATOR_CORRELATIONS).set_index(["indicator", "other_indicator"])["pearson_r"]
    assert pairs.to_dict() == pytest.approx(
        {("cancer", "diabetes"): 0, ("cancer", "obesity"): -1, ("diabetes", "obesity"): 0}
    )
    assert built.finding("repeat each other") == ["cancer and obesity"]


def test_prices_of_two_countries_never_share_a_unit(build, tmp_path):
    (tmp_path / "t.csv").write_text("id,v\na,1\n")
    price = {"house_price": {"table": "t.csv", "value": "v"}}
    units = [
        build(["a"], country=code, indicators=price).labels("house_price").at["a", "unit"]
        for code in ("US", "DE", "JP")
    ]
    assert units[0] == "USD" and len(set(units)) == 3
