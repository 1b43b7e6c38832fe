"""Workbooks, archives and GIS files as tables, and the short cut through Arrow."""

import datetime as dt
import gzip
import io
import itertools
import re
import zipfile
from dataclasses import replace

import geopandas as gpd
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pyogrio
import pytest
import shapely
import xlwt
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS

from placebench.config.settings import FileSettings
from placebench.errors import InputError
from placebench.readers.tables import delimited, header, read_table, reader
from placebench.readers.tables.cells import as_text, column_as_text

SHEET = "xl/worksheets/sheet1.xml"
WANTED = {"id": "id", "share": "share", "day": "day"}
SHOWN = [["00701", "12.5%", "2020-06-30"], ["Zürich 2", "X", "1234.5"]]
ROWS = [
    [(701, "00000"), (0.125, "0.0%"), (dt.datetime(2020, 6, 30), "DD.MM.YY")],
    [("Zürich 2", "@"), ("X", "@"), (1234.5, "#,##0")],
]


def read(path, wanted=WANTED, **how):
    return read_table(FileSettings(**how).file(path), wanted).frame.to_numpy().tolist()


def write_xlsx(path, titles):
    book = openpyxl.Workbook()
    for title in titles:
        sheet = book.create_sheet(title)
        sheet.append(list(WANTED))
        for row, cells in enumerate(ROWS, 2):
            for column, (value, style) in enumerate(cells, 1):
                sheet.cell(row, column, value).number_format = style
    book.save(path)


def write_xls(path, titles):
    book = xlwt.Workbook()
    for title in titles:
        sheet = book.add_sheet(title)
        for row, cells in enumerate([[(name, "@") for name in WANTED], *ROWS]):
            for column, (value, style) in enumerate(cells):
                sheet.write(row, column, value, xlwt.easyxf(num_format_str=style))
    book.save(path)


def write_ods(path, titles):
    def cell(shown, kind="string", value=""):
        inside = f"<text:p>{shown}</text:p>"
        return f'<table:table-cell office:value-type="{kind}" {value}>{inside}</table:table-cell>'

    edge = '<table:table-cell table:number-columns-repeated="16000"/>'
    rows = [
        "".join(map(cell, WANTED)),
        cell("00701", "float", 'office:value="701"')
        + cell("12,5 %", "percentage", 'office:value="0.125"')
        + cell("30.06.20", "date", 'office:date-value="2020-06-30"'),
        cell("Zürich<text:s/>2") + cell("X") + cell("1.235", "float", 'office:value="1234.5"'),
    ]
    body = "".join(f"<table:table-row>{row}{edge}</table:table-row>" for row in rows)
    body += f'<table:table-row table:number-rows-repeated="1000000">{edge}</table:table-row>'
    spaces = " ".join(
        f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text")
    )
    tables = "".join(f'<table:table table:name="{title}">{body}</table:table>' for title in titles)
    with zipfile.ZipFile(path, "w") as file:
        file.writestr("content.xml", f"<office:document-content {spaces}>{tables}</office:document-content>")


@pytest.mark.parametrize("write", [write_xlsx, write_xls, write_ods])
def test_every_workbook_reads_as_it_is_shown(tmp_path, write):
    write(path := tmp_path / "t", ["2020"])
    assert read(path) == SHOWN
    write(path, ["2020", "Data 2021"])
    with pytest.raises(InputError, match="set `sheet` to one of '2020', 'Data 2021'"):
        read(path)
    assert read(path, sheet="data 2021 ") == read(path, sheet=2020) == SHOWN
    with pytest.raises(InputError, match="has no sheet '2022'"):
        read(path, sheet="2022")
    path.write_bytes(path.read_bytes()[:600])
    with pytest.raises(InputError, match="damaged"):
        read(path)


def write_raised_xlsx(path, cells):
    book, font = openpyxl.Workbook(), InlineFont(vertAlign="superscript")
    book.active.append(["v"])
    for text, raised in cells:
        book.active.append([CellRichText(text, TextBlock(font, raised))])
    book.save(path)


def write_raised_shared_xlsx(path, cells):
    """As Excel saves it, with its texts in a part of their own."""
    write_raised_xlsx(plain := io.BytesIO(), cells)
    with zipfile.ZipFile(plain) as source, zipfile.ZipFile(path, "w") as file:
        parts = {name: source.read(name).decode() for name in source.namelist()}
        inline, numbers = r't="inlineStr"><is>(.*?)</is>', itertools.count()
        texts = "".join(f"<si>{own}</si>" for own in re.findall(inline, parts[SHEET]))
        parts[SHEET] = re.sub(inline, lambda _: f't="s"><v>{next(numbers)}</v>', parts[SHEET])
        parts["xl/sharedStrings.xml"] = f'<sst xmlns="{SHEET_MAIN_NS}">{texts}</sst>'
        kind = f'<Override PartName="/xl/sharedStrings.xml" ContentType="{SHARED_STRINGS}"/></Types>'
        parts["[Content_Types].xml"] = parts["[Content_Types].xml"].replace("</Types>", kind)
        for name, text in parts.items():
            file.writestr(name, text)
    assert "superscript" not in parts[SHEET]


def write_raised_xls(path, cells):
    sheet = (book := xlwt.Workbook()).add_sheet("a")
    sheet.write(0, 0, "v")
    for row, (text, raised) in enumerate(cells, 1):
        sheet.write_rich_text(row, 0, [text, (raised, xlwt.easyfont("escapement superscript"))])
    book.save(path)


def write_raised_ods(path, cells):
    texts = ["v", *(f'{text}<text:span text:style-name="T">{raised}</text:span>' for text, raised in cells)]
    cell = "<table:table-row><table:table-cell><text:p>{}</text:p></table:table-cell></table:table-row>"
    style = (
        '<style:style style:name="T"><style:text-properties style:text-position="super 58%"/></style:style>'
    )
    spaces = " ".join(
        f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("style", "table", "text")
    )
    with zipfile.ZipFile(path, "w") as file:
        body = f"<table:table>{''.join(map(cell.format, texts))}</table:table>"
        file.writestr("content.xml", f"<all {spaces}>{style}{body}</all>")


@pytest.mark.parametrize(
    "write", [write_raised_xlsx, write_raised_shared_xlsx, write_raised_xls, write_raised_ods]
)
def test_a_raised_footnote_is_no_digit_of_its_figure(tmp_path, write):
    write(path := tmp_path / "t", [("52", "1"), ("6.5", "2)"), ("km", "2")])
    assert read(path, {"v": "v"}) == [["52¹"], ["6.5²)"], ["km2"]]


def test_a_merged_heading_is_not_taken_for_its_first_column(tmp_path):
    (path := tmp_path / "t.csv").write_text("code,2021,,2022\n,Men,Total,Total\n01,3,7,8\n")
    with pytest.raises(InputError, match="'column B' for Men or 'column C' for Total"):
        read(path, {"id": "code", "v": "2021"})
    assert [read(path, {"id": "code", "v": name})[-1][1] for name in ("column B", "2022")] == ["3", "8"]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [(["1.5", "X", "-", "2,5"], ["1.5", "X", "-", "2,5"]), (["0", "X", "4"], ["X or 0", "X or 0", "4"])],
)
def test_text_in_a_dbf_s_numeric_field_is_not_read_as_zero(tmp_path, cells, expected):
    pyogrio.write_dataframe(pd.DataFrame({"v": [7.25] * len(cells)}), path := tmp_path / "t.dbf")
    data = path.read_bytes()
    for cell in cells:
        data = re.sub(rb"7\.250+", lambda found, own=cell: own.encode().rjust(len(found[0])), data, count=1)
    path.write_bytes(data)
    assert read(path, {"v": "v"}) == [[own] for own in expected]


def test_an_archive_gives_the_table_that_has_the_columns(tmp_path):
    write_xlsx(book := io.BytesIO(), ["a"])
    with zipfile.ZipFile(path := tmp_path / "t.zip", "w") as file:
        file.writestr("data/notes.csv", "name;meaning\nshare;a share\n")
        file.writestr("data/2020.xlsx", book.getvalue())
    assert read(path) == SHOWN
    with zipfile.ZipFile(path, "a") as file:
        file.writestr("data/2021.csv", "id,share,day\na,b,c\n")
    with pytest.raises(InputError, match=r"set `layer` to one of 'data/2020\.xlsx', 'data/2021\.csv'"):
        read(path)
    assert read(path, layer="2021") == [["a", "b", "c"]]


@pytest.mark.parametrize("column", ["geo", "geo\\TIME_PERIOD", "freq,unit,geo\\TIME_PERIOD"])
@pytest.mark.parametrize("time", ["TIME_PERIOD", "Time Period", "time"])
def test_eurostat_s_first_column_is_unpacked(tmp_path, column, time):
    text = f"freq,unit,geo\\{time}\t2020 \t2021 \nA,PC,AT11\t: c\t3.5 p\n"
    (path := tmp_path / "t.tsv.gz").write_bytes(gzip.compress(text.encode()))
    assert read(path, {"id": column, "unit": "unit", "v": "2021"}) == [["AT11", "PC", "3.5 p"]]


STACKED = (
    "Residents\n;;2020;;2021;\ncode;name;men;women;men;women, all\n;;;;est.;\n01;a;1;2;3;4\n02;b;5;6;7;8\n"
)


def test_a_header_may_have_several_rows_or_leave_a_column_unnamed(tmp_path):
    (path := tmp_path / "t.csv").write_text(STACKED)
    assert read(path, {"id": "code", "v": "est."}) == [["01", "3"], ["02", "7"]]
    with pytest.raises(InputError, match="no column is named 2020"):  # It stands over two.
        read(path, {"id": "code", "v": "2020"})
    with pytest.raises(InputError, match="name it as 'column C' or 'column E'"):
        read(path, {"id": "code", "v": "men"})
    for name in ("code", "column A"):
        assert read(path, {"id": name, "v": "column E"})[-2:] == [["01", "3"], ["02", "7"]]
    path.write_text(";;2020\n01;a;1\n")
    with pytest.raises(InputError, match="by its letter, such as 'column A'"):
        read(path, {"id": "code", "v": "2020"})
    assert read(path, {"id": "column A", "v": "2020"}) == [["01", "1"]]


def test_a_cell_of_data_is_never_taken_for_a_header(tmp_path):
    (path := tmp_path / "t.csv").write_text("code,year,v\n,2021,9\n01,2021,4\n02,2021,5\n")
    with pytest.raises(InputError, match="no column is named 2021"):
        read(path, {"id": "code", "v": "2021"})


NAMES = {
    "gbk": ["东华门街道", "景山街道", "交道口街道"],
    "cp932": ["飛田給一丁目", "深野北三丁目", "学園町"],
    "cp949": ["청운효자동", "사직동", "삼청동"],
    "cp950": ["中正區", "大安區", "萬華區"],
    "cp1251": ["Арбат", "Басманный", "Хамовники"],
    "cp1252": ["São José", "Neukölln", "Côte-des-Neiges"],
    "cp1250": ["Śródmieście", "Białołęka", "Żoliborz"],
    "utf-8": ["Zürich", "東京", "Łódź"],
}


def write_shapefile(path, encoding):
    shapes = [shapely.box(n, 0, n + 1, 1) for n in range(3)]
    frame = gpd.GeoDataFrame({"name": NAMES[encoding], "v": [1.5, 2, None]}, geometry=shapes, crs=4326)
    frame.to_file(path, encoding=encoding)
    return frame


@pytest.mark.parametrize("encoding", NAMES)
def test_a_dbf_is_read_in_its_encoding_whether_stated_or_not(tmp_path, encoding):
    write_shapefile(tmp_path / "t.shp", encoding)
    expected, path = [[name] for name in NAMES[encoding]], tmp_path / "t.dbf"
    assert read(path, {"name": "name"}) == expected
    for part in ("cpg", "shp", "shx"):
        (tmp_path / f"t.{part}").unlink()
    assert read(path, {"name": "name"}) == read(path, {"name": "name"}, encoding=encoding) == expected
    (tmp_path / "t.cpg").write_text("UTF-8")
    assert read(path, {"name": "name"}) == expected


@pytest.mark.parametrize("name", ["t.gpkg", "t.geojson", "t.json", "t.fgb", "t.shp.zip", "t.parquet"])
def test_any_gis_file_is_a_table(tmp_path, name):
    frame = write_shapefile(tmp_path / "t.shp", "utf-8")
    (frame.to_parquet if name == "t.parquet" else frame.to_file)(tmp_path / name)
    sheet = read_table(tmp_path / name, {"name": "name", "v": "v"})
    assert sheet.numbers("v").set_axis(sheet.frame["name"]).dropna().to_dict() == {"Zürich": 1.5, "東京": 2}


def test_a_stated_encoding_is_used_or_refused(tmp_path):
    (path := tmp_path / "t.csv").write_bytes("id\nİzmir Şişli\n".encode("cp1254"))
    assert read(path, {"id": "id"}, encoding="1254") == [["İzmir Şişli"]]
    with pytest.raises(InputError, match="is not in utf-8; beside `path`, set `encoding`"):
        read(path, {"id": "id"}, encoding="UTF8")
    with pytest.raises(ValueError, match="no known text encoding"):
        FileSettings(encoding="base64")


def _outcome(path):
    try:
        return read_table(path, {"a": "a", "c": "c"}).frame.fillna("").to_dict("split")
    except InputError as error:
        return str(error)


_CELLS = st.sampled_from(
    ["1", "é x", "", " ", '"q"', '"a,""b"', '"open', ' "s" ', '"x\ny"', "# n", '="07"', "a", "NA", '""']
)
_LINES = st.one_of(
    st.just("1,2,3"),
    st.lists(_CELLS, min_size=3, max_size=3).map(",".join),
    st.sampled_from(["", "a,b,c", "\ufeffa,b,c", "a note", "1,2", "1,2,3,", "1,2,3,4", "\x1a"]),
)


@settings(max_examples=40)
@given(
    st.sampled_from(["a,b,c", "Title\n\na,b,c", "a,b,c,"]),
    st.lists(_LINES, max_size=7),
    st.sampled_from([1, 12, 999]),
)
def test_arrow_reads_any_text_as_the_rows_are_read(tmp_path_factory, top, lines, block):
    (path := tmp_path_factory.getbasetemp() / "any.csv").write_text("\n".join([top, *lines, ""]), "utf-8")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(delimited, "BLOCK_CHARACTERS", block)
        quick, readings = _outcome(path), header.readings
        patch.setattr(header, "readings", lambda file: [replace(one, blocks=None) for one in readings(file)])
        assert quick == _outcome(path)


@pytest.mark.parametrize("suffix", ["csv", "csv.gz", "parquet"])
def test_a_clean_file_is_never_read_row_by_row(tmp_path, monkeypatch, suffix):
    rows = pd.DataFrame({"id": [7, 8], "lat": [53.8, None], "kind": ['Café, "big"', None]})
    getattr(rows, f"to_{suffix.removesuffix('.gz')}")(path := tmp_path / f"t.{suffix}", index=False)
    monkeypatch.delattr(reader, "_data_rows")
    frame = read_table(path, {"lat": "lat", "kind": "kind"}).frame
    assert frame.fillna("").to_numpy().tolist() == [["53.8", 'Café, "big"'], ["", ""]]


@given(st.lists(st.none() | st.floats() | st.integers(-(2**54), 2**54).map(float), max_size=9))
def test_arrow_writes_floats_as_python_does(values):
    assert column_as_text(pa.array(values, pa.float64())).to_pylist() == list(map(as_text, values))


def test_parquet_s_other_types_read_as_a_csv_of_them_would(tmp_path):
    columns = {
        "small": pa.array([48.85, None, None], pa.float32()),
        "when": pa.array([dt.datetime(2020, 6, 30), None, dt.datetime(2020, 6, 30, 8)]),
        "kind": pa.array(["a", None, None]).dictionary_encode(),
        "is": pa.array([True, None, False]),
        "list": pa.array([[1, 2], None, None]),
    }
    pq.write_table(pa.table(columns), path := tmp_path / "t.parquet")
    assert read_table(path, {}, keep_rest=True).frame.fillna("").to_numpy().tolist() == [
        ["48.85", "2020-06-30", "a", "True", "[1, 2]"],
        ["", "2020-06-30 08:00:00", "", "False", ""],
    ]
