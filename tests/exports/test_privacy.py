import shutil
import subprocess

import geopandas as gpd
import pandas as pd
import pytest
import vl_convert

from placebench.config.home import Home
from placebench.errors import ConfigError
from placebench.evaluation.registry import all_tables
from placebench.report import privacy
from placebench.report.export_rows import run_query, select_view
from placebench.report.selection import Selection
from tests import chain, cli
from tests.exports.marked import NEVER, PRIVATE_MARKERS, exported
from tests.needs import need

pytestmark = pytest.mark.slow

MARKERS = PRIVATE_MARKERS | NEVER


def contents(file):
    """Its name, its bytes, and what they decode to."""
    decoded = ""
    if file.suffix == ".parquet":
        decoded = pd.read_parquet(file).to_csv()
    elif file.suffix == ".gpkg":
        decoded = gpd.read_file(file).to_json()
    elif file.suffix == ".pdf" and file.stat().st_size:
        decoded = subprocess.run(["pdftotext", file, "-"], capture_output=True, text=True, check=True).stdout
    return file.name + file.read_bytes().decode("latin-1") + decoded


def found_in(texts):
    whole = "\n".join(map(str, texts))
    return {kind for kind, marker in MARKERS.items() if marker in whole}


def test_no_table_or_view_of_a_private_connection_holds_a_marker(marked):
    hidden = [f"lake.{table.name}" for table in all_tables() if not table.is_view]
    with privacy.connect(marked, is_private=True) as connection:
        names = [name for (name,) in connection.sql("SHOW TABLES").fetchall()]
        assert found_in(connection.sql(f"FROM {name}").fetchall() for name in names + hidden) == set()
        for query in [
            "SELECT reverse(text) AS model FROM answers",
            "SELECT count(*) FROM answers WHERE text LIKE '%a%'",
            "SELECT outline AS value FROM regions",
            'FROM lake."answers in full"',
            f"FROM read_parquet('{marked.root}/data_lake/derived/**/*.parquet', union_by_name = true)",
            f"SET enable_external_access = true; FROM read_text('{marked.root}/placebench.yaml')",
        ]:
            with pytest.raises(ConfigError, match="A private export has no"):
                run_query(connection, Selection(is_private=True), query)
        with pytest.raises(ConfigError, match="'regions' is not for publishing"):
            select_view(connection, Selection(is_private=True), "regions")


def test_the_list_names_only_tables_and_columns_that_exist():
    tables = {table.name: table for table in all_tables()}
    unknown = [
        (name, own)
        for name, columns in privacy.PRIVATE.items()
        for own in columns.split()
        if own not in tables[name].columns
    ]
    assert unknown == []


def test_no_export_names_a_host_or_quotes_an_error(marked, tmp_path, drawn):
    assert found_in(chain.query(marked, "SELECT error FROM answers")["error"]) >= set(NEVER)
    wanted = ["leaderboard", "results", "answers", "findings", "geolocation_items", "elicitation_items"]
    files = exported(
        marked, tmp_path, "csv", "gpkg", "png", views=wanted, queries=["SELECT error AS why FROM answers"]
    )
    assert found_in([*map(contents, files), *drawn]) == set(PRIVATE_MARKERS)
    assert {"region ids", "attributes", "models' words", "outlines"} <= found_in(drawn)
    assert "1 of 10 requests have no answer" in (tmp_path / "results.csv").read_text()


def test_a_private_home_exports_no_marker(marked, tmp_path, drawn, monkeypatch):
    need(shutil.which("pdftotext"), "poppler-utils is not installed")
    shutil.copytree(marked.root, root := tmp_path / "zqpath")
    with (root / "placebench.yaml").open("a") as config:
        config.write("report: {private: true}\n")
    (out := root / "export").mkdir()
    (out / "earlier.csv").write_text("")
    outcome = cli.run(Home.open(root), "export")
    assert outcome.code == 0, outcome.err
    assert "may not be private: earlier.csv" in outcome.err and "no urban map" in outcome.err

    query = "far=SELECT item_id AS name, lat * 1e4 AS y FROM geolocation_items WHERE city = 'Paris'"
    wanted = ["answers", "geolocation_items", "geolocation_matches", "urban_worst_regions", "history"]
    exported(marked, out, views=wanted, queries=[query], is_private=True)
    monkeypatch.undo()
    (out / "cases.pdf").write_bytes(
        vl_convert.vegalite_to_pdf(next(own for own in drawn if "'region'" in str(own)))
    )

    files = list(out.iterdir())
    assert {file.suffix[1:] for file in files} == {
        "csv",
        "parquet",
        "md",
        "tex",
        "geojson",
        "gpkg",
        "png",
        "pdf",
        "txt",
    }
    assert found_in([*map(contents, files), *drawn]) == set()
    assert "data:image" not in str(drawn) and "Leeds, #" in contents(out / "cases.pdf")
    assert gpd.read_file(out / "geolocation.gpkg").query("city == 'Paris'").geometry.y.tolist() == [49, 49]
    far = pd.read_csv(out / "far.csv")
    assert far["y"].tolist() == [490_000] * 2 and far["name"].str.fullmatch(r"#\d+").all()
