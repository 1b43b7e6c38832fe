import csv
import re
import shutil
import subprocess

import duckdb
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from placebench.config.home import Home
from placebench.errors import ConfigError
from placebench.output import latex
from placebench.output.formatting import latex_table, markdown_table
from placebench.output.latex import Cell, Sheet
from placebench.report import privacy
from placebench.report.export_rows import run_query, select_view
from placebench.report.paper_tables import write_paper_tables
from placebench.report.selection import Selection, all_warnings
from tests import chain
from tests.exports.marked import HOSTILE, exported
from tests.needs import need

LONG_NAMES = [
    *(f"meta-llama-4-maverick-17b-128e-instruct-fp8-turbo-2026-{number}" for number in range(23)),
    "w" * 100,
    "my_fine_tuned_model.with_underscores--and_two_hyphens",
]


@pytest.fixture(scope="module")
def tables(marked, tmp_path_factory):
    return exported(marked, tmp_path_factory.mktemp("tables"), "latex")


def compiled(files, layout="onecolumn"):
    """The PDF's text. Nothing may stick out of the page."""
    need(shutil.which("pdflatex") and shutil.which("pdftotext"), "TeX Live or poppler-utils is not installed")
    body = "".join(f"\\input{{{file}}}\\clearpage\n" for file in files)
    head = f"\\documentclass[{layout}]{{article}}\\usepackage{{booktabs,graphicx}}"
    (paper := files[0].parent / "paper.ltx").write_text(f"{head}\\begin{{document}}\n{body}\\end{{document}}")
    run = subprocess.run(
        ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", paper.name],
        cwd=paper.parent,
        capture_output=True,
    )
    log = run.stdout.decode(errors="replace")
    assert run.returncode == 0, log[-1500:]
    assert re.findall(r"Overfull.*|Float too large.*", log) == []
    return subprocess.check_output(["pdftotext", "-layout", paper.with_suffix(".pdf"), "-"], text=True)


def rows_of(file):
    """Each model's cells, with `*` for bold and `^` for a note."""
    text = re.sub(r"\\textbf\{(.*?)\}", r"*\1", file.read_text().replace("$-$", "-"))
    lines = (re.sub(r"\\textsuperscript\{.*?\}", "^", own).removesuffix(" \\\\") for own in text.splitlines())
    return {name: cells for name, *cells in (own.split(" & ") for own in lines if " & " in own)}


@pytest.mark.slow
def test_the_paper_protocol_gives_imageo_benchs_table(shared_data, make_home, tmp_path):
    home = make_home(
        datasets={"pcw": {"suite": "geolocation", "path": str(shared_data / "imageo/dataset3_info.csv")}}
    )
    for model, word in {"o3": "o3", "pro": "2.5-pro"}.items():
        (log,) = (shared_data / "imageo/answers").glob(f"*{word}*")
        chain.import_answers(home, log, "pcw", model)
    chain.summarize_all(home)
    exported(home, tmp_path / "out", "latex")
    rows = rows_of(tmp_path / "out/pcw_paper.tex")
    # City, country, median, tokens and cost, as the paper's Table 4 prints them.
    assert [[rows[model][at] for at in (1, 3, 5, 6, 7)] for model in ("o3^", "pro")] == [
        ["*60.8", "96.9", "0.9", "2,350", "0.01117"],
        ["58.7", "*97.0", "*0.7", "*1,345", "*0.00534"],
    ]


@pytest.mark.slow
@pytest.mark.parametrize("has_intervals", [False, True])
def test_three_models_fit_a_page_and_no_doubtful_number_is_quiet(marked, tables, tmp_path, has_intervals):
    files = exported(marked, tmp_path, "latex", has_intervals=True) if has_intervals else tables
    assert {"leaderboard", "metrics", "comparisons", "results", "town.direct_paper"} <= {
        own.stem for own in files
    }
    text = " ".join(compiled(files, "twocolumn" if has_intervals else "onecolumn").split())
    for words in (
        "under the paper protocol",
        "A sample",
        "9 of 10 requests",
        "no score: down",
        "Synthetic",
        "For research only",
        "temporal",
    ):
        assert words in text
    assert bool(re.search(r"\[[\d.]+, 100.0\]", text)) == has_intervals


@pytest.mark.slow
def test_the_best_is_bold_among_ranked_results_with_ties(tables):
    photos, requests = (rows_of(tables[0].parent / f"{key}_standard.tex") for key in ("photos", "requests"))
    assert [photos[model][0] for model in ("good", "trial^")] == ["*5,000", "5,000"]
    assert photos["good"].count("*110") == photos["flaky^"].count("*110") == 1
    assert not any("*" in cell for cell in photos["trial^"])
    assert requests["good"][1:5] == ["*100.0"] * 4 and requests["flaky"][1:5] == ["0.0"] * 3 + ["66.7"]


@pytest.mark.slow
def test_a_stale_result_is_marked_in_every_kind_of_file(marked, tmp_path, drawn):
    shutil.copytree(marked.root, root := tmp_path / "home")
    with (root / "photos.csv").open("a") as manifest:
        manifest.write("\n")
    exported(Home.open(root), tmp_path, "latex", "geojson", "png", datasets=["photos"], models=["good"])
    for name in ("photos_standard.tex", "geolocation.geojson", "photos_distance.txt"):
        assert "Stale and unranked" in (tmp_path / name).read_text()
    assert "textbf" not in (tmp_path / "photos_standard.tex").read_text()


@pytest.mark.slow
def test_a_caveat_on_one_result_is_not_laid_on_the_others(marked):
    with privacy.connect(marked, is_private=False) as connection:
        connection.execute(
            """CREATE OR REPLACE VIEW results AS
            SELECT * REPLACE (caveat || if(model = 'flaky', ' Contaminated.', '') AS caveat)
            FROM lake.results"""
        )
        first, shared, _ = all_warnings(Selection(["town.direct"]).results(marked, connection))
    assert first == "flaky: Contaminated." and shared.startswith("Synthetic")


@pytest.mark.slow
@pytest.mark.parametrize("has_intervals", [False, True])
def test_25_long_names_and_14_indicators_fit_the_page(marked, tmp_path, has_intervals):
    """One model's rows are copied under each name, since scoring 25 models would take a minute."""
    tasks = [
        "gdp",
        "population",
        "house_price",
        "mental_health",
        *(f"a_long_indicator_of_R&D_{n}" for n in range(10)),
    ]
    with privacy.connect(marked, is_private=False) as connection:
        results = Selection(["photos", "town.direct", "requests"]).results(marked, connection)
        results = results.query("model == 'flaky'").assign(model=lambda rows: [LONG_NAMES] * len(rows))
        for view in ("metrics", "leaderboard", "elicitation_breakdown"):
            rows = connection.sql(f"FROM {view} WHERE model = 'flaky'").df()
            rows = rows.assign(model=[LONG_NAMES] * len(rows)).explode("model")
            if "task" in rows:
                rows = rows[(rows["task"] == "all") | (rows["metric"] == "r2")]
                rows = rows.assign(task=[tasks if own == "income" else own for own in rows["task"]]).explode(
                    "task"
                )
            connection.register(view, rows)
        files = list(write_paper_tables(connection, results.explode("model"), tmp_path, has_intervals))
    text = compiled([own for own in files if own.stem in ("leaderboard", "results", "town.direct_paper")])
    assert all(f"2026-{number}" in text.replace("2026-\n", "2026-") for number in range(23))
    assert "Continued" in text and "GDP" in text


@pytest.mark.slow
def test_any_text_is_printed_and_runs_no_command(tmp_path):
    texts = [HOSTILE, "[1pt] 50% & $5 #1 ~^_", "São Paulo, km², Łódź, 北京 🙂", "x" * 300]
    rows = [[Cell(text, [text]), Cell(text, is_bold=True)] for text in texts]
    sheet = Sheet("tab:a b%", " ".join(texts), [Cell("Model"), Cell(texts[1], group=texts[2])], rows, texts)
    (file := tmp_path / "table.tex").write_text("".join(latex.floats(sheet)))
    text = compiled([file])
    assert "\\input{x}" in text and "50% & $5 #1" in text and "U+5317" in text


@pytest.mark.slow
def test_views_and_queries_are_written_whole_and_text_stays_text(marked, tmp_path):
    queries = [
        "PIVOT (SELECT model, metric, value FROM metrics) ON metric USING max(value)",
        "n=SELECT count(*) AS regions FROM answers",
    ]
    chosen = {"datasets": ["photos"], "models": ["flaky"], "views": ["geolocation_predictions"]}
    files = exported(marked, tmp_path, queries=queries, **chosen)
    assert len(files) == 12
    with (tmp_path / "geolocation_predictions.csv").open(encoding="utf-8-sig") as file:
        assert {row["city"] for row in csv.DictReader(file)} == {f"'{HOSTILE}", ""}
    assert set(pd.read_parquet(tmp_path / "geolocation_predictions.parquet")["city"].dropna()) == {HOSTILE}
    assert "<img" not in (tmp_path / "geolocation_predictions.md").read_text()
    assert "\\input" not in (tmp_path / "geolocation_predictions.tex").read_text()
    assert pd.read_parquet(tmp_path / "query.parquet")[["model", "avg_tokens"]].to_numpy().tolist() == [
        ["flaky", 110]
    ]
    assert pd.read_csv(tmp_path / "n.csv")["regions"].tolist() == [10]


@pytest.mark.parametrize(
    ("formats", "more", "message"),
    [
        (["exel"], {}, "no format 'exel'"),
        ([], {"queries": ["SELECT 1", "SELECT 2"]}, "Two tables are named 'query'"),
        (["png"], {"queries": ["SELECT 1"]}, "A query gives a table"),
    ],
)
def test_a_bad_request_is_refused_before_anything_is_written(make_home, tmp_path, formats, more, message):
    with pytest.raises(ConfigError, match=message):
        exported(make_home(), tmp_path / "out", *formats, **more)
    assert not (tmp_path / "out").exists()


def test_a_bad_view_or_query_is_explained():
    connection = duckdb.connect()
    connection.execute("CREATE VIEW leaderboard AS SELECT 1 AS place")
    with pytest.raises(ConfigError, match="'leaderboard'"):
        select_view(connection, Selection(), "leaderbord")
    for query, message in {
        "SELEC 1": "syntax error",
        " ": "gives no table",
        "SELECT x FROM leaderboard": '"x"',
    }.items():
        with pytest.raises(ConfigError, match=message):
            run_query(connection, Selection(), query)


@given(st.text())
def test_any_text_stays_in_its_cell(text):
    *_, row = markdown_table(["a"], [[text]]).splitlines()
    assert re.sub(r"\\.", "", row).count("|") == 2
    row = latex_table(["a"], [[text]]).split("\\hline\n")[2].removesuffix(" \\\\\n")
    assert not set("\\&%$#_^~\n") & set(re.sub(r"\\text[a-z]+\{\}|\\[#$%&_{}]", "", row))
