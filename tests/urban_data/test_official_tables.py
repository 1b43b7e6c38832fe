"""Marks, flags, fillers and changed ids. The tables are made up, in the offices' styles."""

import pandas as pd
import pytest

from placebench.errors import InputError
from placebench.readers.tables.marks import OFFICES
from placebench.suites.urban.datasets.table_labels import (
    measure_table,
)
from tests.urban_data.helpers import Measured, indicator, save


@pytest.fixture
def column(tmp_path):
    """Cells, for regions named 0, 1 and so on."""

    def column(*cells, separator=",", **more):
        path = save(tmp_path / "t.csv", "id v", enumerate(cells), separator)
        regions = pd.Index(map(str, range(len(cells))), dtype="str")
        measured = Measured(measure_table(path, indicator(path, **more), regions))
        measured.values = [measured.values.get(region) for region in regions]
        return measured

    return column


@pytest.fixture
def joined(tmp_path):
    """A table with these ids and the values 0, 1 and so on."""

    def joined(theirs, ours):
        path = save(tmp_path / "t.csv", "v id", enumerate(theirs))
        return Measured(measure_table(path, indicator(path), pd.Index(ours, dtype="str")))

    return joined


def test_every_office_s_marks_for_no_figure_are_missing_and_counted(column):
    marks = {mark for own in OFFICES.values() for mark in (*own.get("missing", ()), *own.get("codes", ()))}
    marks = [
        *map(str, marks - {"-"}),
        "Ｘ",
        "…",
        "[c]",
        "[x]",
        ": c",
        ": @C",
        "..C",
        ". .",
        "<5",
        "< 10",
        "(D)",
    ]
    measured = column("7", *marks)
    assert measured.values == [7, *[None] * len(marks)]
    assert f"{len(marks) - 6} rows of t.csv hold a mark" in measured.warnings


def test_a_flag_leaves_its_figure_as_it_is(column):
    flagged = [
        "12.5 e",
        "12.5 bep",
        "12.5E",
        "12.5B",
        "12.5*",
        "**12.5",
        "r12.5",
        "12.5 [p]",
        "12.5 (r)",
        "12.5¹",
    ]
    flagged += ["12.5 1)", "12.5 [note 3]", "12.5% p", "12.5ᵖ", "12.5 @C", "[12.5]", "12.5†"]
    measured = column(*flagged)
    assert measured.values == [12.5] * len(flagged)
    assert f"{len(flagged)} rows of t.csv have a flag" in measured.warnings
    assert column("1 234,5 p", "-0,5 e", "0s", separator=";").values == [1234.5, -0.5, 0]


@pytest.mark.parametrize(
    "cell", ["12k", "1.2 m", "3bn", "1.2B", "$1.2 b", "5 Tsd", "1-4", ">95", "12 13", "many"]
)
def test_a_size_or_a_range_is_never_taken_for_a_flag(column, cell):
    with pytest.raises(InputError, match=r"set `missing` to|billions"):
        column("7", cell)
    assert column("7", cell, missing=[cell]).values == [7, None]


@pytest.mark.parametrize("mark", ["-", "–", "－", "―", "--", "[w]", "(Z)", "nil", "$ -"])
def test_a_mark_that_may_mean_zero_waits_for_the_user(column, mark):
    with pytest.raises(InputError, match=r"row 3: .* set `zero` .* or else `missing`"):
        column("7", mark)
    assert [column("7", mark, **{name: mark}).values[1] for name in ("zero", "missing")] == [0, None]


def test_the_census_bureau_s_dash_is_no_estimate(tmp_path):
    for header, name in (("GEO_ID v", "1400000US06075010100"), ("GEOID B19013_001E", "06075010100")):
        path = save(tmp_path / "t.csv", header, [(name, "-")])
        block = indicator(path, value=header.split()[1])
        assert Measured(measure_table(path, block, pd.Index(["06075010100"]))).values == {}


def test_brackets_are_a_sign_or_a_flag(column):
    with pytest.raises(InputError, match="set `brackets` to `flag`"):
        column("7", "(12.5)")
    assert [column("7", "(12.5)", brackets=kind).values[1] for kind in ("flag", "negative")] == [12.5, -12.5]
    assert column("-7.5", "(12.5)").values == [-7.5, 12.5]
    assert column("$7", "($12.5)").values == [7, -12.5]


@pytest.mark.parametrize(
    "filler", ["-1", "-6", "-9", "-99", "-998", "-8888", "-999.9", "-99998", "99999", "999.9"]
)
def test_a_number_that_looks_like_a_filler_waits_for_the_user(column, filler):
    with pytest.raises(InputError, match=rf"`missing: \[{filler}\]`"):
        column("31", filler, "45")
    assert column("31", filler, "45", missing=float(filler)).values == [31, None, 45]
    believed = column("31", filler, "45", nodata=123456)
    assert believed.values[1] == float(filler) and filler in believed.warnings


@pytest.mark.parametrize(
    "cells",
    [
        ("-1", "-3", "12"),
        ("-1", "-0.5", "40"),
        ("-997", "-1200", "300"),
        ("999", "640", "1500"),
        ("-9", "-8"),
    ],
)
def test_real_numbers_are_no_fillers(column, cells):
    measured = column(*cells)
    assert (measured.values, measured.warnings) == (list(map(float, cells)), "")


def test_a_point_between_thousands_is_not_read_as_a_decimal_one(column):
    with pytest.raises(InputError, match="set `decimal`"):
        column("1.204", "987", "2.310")
    assert column("1.204", "987", decimal=",").values == [1204, 987]
    assert column("1.204", "3", "2.5").values == [1.204, 3, 2.5]
    with pytest.raises(InputError, match="set `decimal`"):
        column("12.204", "9.870", separator="\t")


@pytest.mark.parametrize("name", ["t.csv", "t.xlsx"])
def test_another_column_s_decimal_point_does_not_settle_this_one(tmp_path, name):
    rows = pd.DataFrame({"id": ["a", "b"], "rate": [2.5, 3.5], "top": [140, 420], "v": ["1.400", "2.100"]})
    path, regions = tmp_path / name, pd.Index(["a", "b"], dtype="str")
    rows.to_csv(path, sep=";", index=False) if name == "t.csv" else rows.to_excel(path, index=False)

    def measured(**more):
        return Measured(measure_table(path, indicator(path, **more), regions))

    assert "'1.400' in column v may have a point between thousands" in measured().warnings
    with pytest.raises(InputError, match="set `decimal`"):
        measured(numerator="top", denominator="v")
    assert measured(numerator="top", denominator="v", decimal=",").values == {"a": 10, "b": 20}


@pytest.mark.parametrize(
    ("theirs", "ours"),
    [
        (["5350010.1", "5350010.02", "5350011"], ["5350010.10", "5350010.02", "5350011.00"]),
        (["10,1", "10,02"], ["0010.10", "0010.02"]),
        (["5350010.10", "5350010.02"], ["5350010.1", "5350010.02"]),
        (["12000", "127", "013A"], ["12E3", "0127", "013A"]),
        (["0114 Upplands Väsby", "0115 Vallentuna", "01 Stockholms län"], ["0114", "0115"]),
        (["E02002330 : Leeds 001", "E02002331 : Leeds 002"], ["E02002330", "E02002331"]),
        (["Leeds 001 (E02002330)"], ["E02002330"]),
        (["11.001", "11.020"], ["11001", "11020"]),
        (["POA2000", "POA2007"], ["2000", "2007"]),
        (["SAO JOSE", "ZÃ¼rich", "Saint Denis"], ["São José", "Zürich", "Saint-Denis"]),
        (["0001", "0002", "01"], ["0001", "0002"]),
        (["09003500100", "9001010101"], ["09110500100", "09190010101"]),
    ],
)
def test_ids_match_as_offices_and_spreadsheets_write_them(joined, theirs, ours):
    assert joined(theirs, ours).values == {name: n for n, name in enumerate(ours)}


@pytest.mark.parametrize(
    ("theirs", "ours"),
    [
        (["10.1", "10.20"], ["10.10", "10.30"]),
        (["WK0363"], ["GM0363"]),
        (["Sao Jose", "Saõ Jose"], ["São José"]),
        (["Ward 1-12"], ["Ward 11-2"]),
        (["1 North"], ["1 South"]),
        (["09003500100"], ["09005500100"]),
    ],
)
def test_ids_that_only_look_alike_stay_apart(joined, theirs, ours):
    assert joined(theirs, ours).values == {}


@pytest.mark.parametrize(
    ("theirs", "ours", "cause"),
    [
        (["02-Jan", "03-Jan"], ["1-2", "1-3"], "ids into dates"),
        (["2609600050000010"], ["2609600050000012"], "only 15 digits"),
        (["Mitte", "Pankow"], ["11001", "11003"], "names on one side"),
        (["110010001", "110030001"], ["11001", "11003"], "smaller areas"),
        (["11001", "11003"], ["110010001", "110030001"], "larger areas"),
        (["0127", "0131"], ["0900200010127", "0900200010131"], "several columns"),
        (["¶«»ªÃÅ"], ["东华门"], "misread encoding"),
        (["12001", "12003"], ["11001", "11003"], "another place or vintage"),
    ],
)
def test_a_failed_join_shows_both_sides_and_the_likely_cause(joined, theirs, ours, cause):
    said = joined(theirs, ours).warnings
    assert f"ids like {', '.join(theirs)} and the regions have ids like {', '.join(ours)}" in said
    assert cause in said


def test_the_column_with_the_ids_is_named_and_several_can_be_joined(tmp_path):
    path = save(tmp_path / "t.csv", "id state town whole v", [("a", "09", "002", "09002", 5)])
    regions = pd.Index(["09002"])
    assert "set `id` to 'whole'" in Measured(measure_table(path, indicator(path), regions)).warnings
    assert Measured(measure_table(path, indicator(path, id=["state", "town"]), regions)).values == {
        "09002": 5
    }


@pytest.mark.parametrize(
    ("cells", "fillers"),
    [
        (("23", "99999", "31", "99998"), "99998, 99999"),
        (("23", "998", "31", "999", "997"), "997, 998, 999"),
        (("230", "8888", "310", "9999"), "8888, 9999"),
        (("23000", "-1", "31000", "-2"), "-2, -1"),
    ],
)
def test_fillers_do_not_hide_each_other(column, cells, fillers):
    with pytest.raises(InputError, match=rf"`missing: \[{fillers}\]`"):
        column(*cells)


@pytest.mark.parametrize("note", ["(1)", "[2]"])
def test_a_footnote_alone_is_no_figure(column, note):
    with pytest.raises(InputError, match=r"set `missing` to .* if it is a footnote"):
        column("-1", "-3.5", note)
    assert column("-1", "-3.5", note, missing=note).values == [-1, -3.5, None]
    assert column("-1", "-3.5", note, brackets="flag").values == [-1, -3.5, int(note[1])]


def test_other_offices_signs_and_flags(column):
    cells = "△12", "(a)120", "12,5 Po", "13,1 ┴", "( )", "//"
    assert column(*cells, separator=";").values == [-12, 120, 12.5, 13.1, None, None]
    assert column("1.234", "9.999", "987", decimal=",", missing="9.999").values == [1234, None, 987]


@pytest.mark.parametrize("other", ["1.1", "50.1234", "12.2023"])
def test_a_point_in_an_id_a_position_or_a_date_does_not_make_a_comma_thousands(tmp_path, other):
    path = save(tmp_path / "t.csv", "id other v", [("a", other, "1,234")], ";")
    with pytest.raises(InputError, match="set `decimal`"):
        measure_table(path, indicator(path), pd.Index(["a"]))
    assert Measured(measure_table(path, indicator(path, decimal=","), pd.Index(["a"]))).values == {"a": 1.234}
    save(path, "id other v", [("a", other, "21.400")], "\t")
    assert "between thousands" in Measured(measure_table(path, indicator(path), pd.Index(["a"]))).warnings


def test_a_flag_does_not_hide_a_point_between_thousands(tmp_path):
    pd.DataFrame({"id": list("abc"), "v": [1234, 2567, "1.402 p"]}).to_excel(path := tmp_path / "t.xlsx")
    with pytest.raises(InputError, match="set `decimal`"):
        measure_table(path, indicator(path), pd.Index(list("abc")))
    measured = Measured(measure_table(path, indicator(path, decimal=","), pd.Index(list("abc"))))
    assert measured.values == {"a": 1234, "b": 2567, "c": 1402}


@pytest.mark.parametrize(
    ("parts", "ours"),
    [
        ([(1, 1), (1, 10), (10, 1), (10, 10)], ["0101", "0110", "1001", "1010"]),
        ([(9, 2), (9, 10)], ["09002", "09010"]),
        ([(1, 1), (1, 10)], ["11", "110"]),
    ],
)
def test_an_id_s_columns_get_back_their_zeros(tmp_path, parts, ours):
    path = save(tmp_path / "t.csv", "a b v", [(*own, n) for n, own in enumerate(parts)])
    measured = Measured(measure_table(path, indicator(path, id=["a", "b"]), pd.Index(ours)))
    assert measured.values == {name: n for n, name in enumerate(ours)}


def test_codes_that_differ_by_zeros_are_not_combined_in_silence(tmp_path):
    path, regions = save(tmp_path / "t.csv", "id v", [("1", 9000), ("01", 4000)]), pd.Index(["01"])
    with pytest.raises(InputError, match="taken for 1, so if those are two areas, keep one level"):
        measure_table(path, indicator(path), regions)
    assert "another level" in Measured(measure_table(path, indicator(path, stat="sum"), regions)).warnings

    def of_age(test):
        return Measured(measure_table(path, indicator(path, stat="sum", where={"age": test}), regions))

    save(path, "id age v", [("01", "0", 12), ("01", "000", 1000)])
    assert "took both 0 and 000" in of_age("000").warnings
    assert (of_age({"contains": "000"}).values, of_age({"contains": "000"}).warnings) == ({"01": 1000}, "")


def test_of_two_usual_id_columns_the_one_that_fits_is_read(tmp_path):
    path = save(tmp_path / "t.csv", "id tract v", [("a", "06027000300", 5), ("b", "06027000300", 6)])
    measured = Measured(measure_table(path, indicator(path), pd.Index(["a", "b"])))
    assert (measured.values, measured.warnings) == ({"a": 5, "b": 6}, "")


def test_a_workbook_s_text_is_told_from_its_numbers(tmp_path):
    def measured(cells, **more):
        pd.DataFrame({"id": list("ab"), "v": cells}).to_excel(path := tmp_path / "t.xlsx")
        return Measured(measure_table(path, indicator(path, **more), pd.Index(list("ab"))))

    assert "may have a point between thousands" in measured(["91.113", "1.216"]).warnings
    assert measured([91.113, 1.216]).warnings == measured([1.216, 500]).warnings == ""
    assert measured([1.216, "1,402"], decimal=",").values == {"a": 1.216, "b": 1.402}
    assert measured(["1.216", 2.5], decimal=",").values == {"a": 1216, "b": 2.5}
