"""The command line. Each command imports what it needs, so that `--help` and `sql` start at once."""

from __future__ import annotations

import copy
import os
import sys
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from pipelines.messages import messages_on_stderr
from pipelines.starting import open_home, open_workflow, require_sum, start_run
from placebench.config.options import HomeFolder
from placebench.config.registry import require_unique, suite_entries, suite_module
from placebench.errors import ConfigError, PlacebenchError, suggest
from placebench.readers.files import DataFile, known_encoding

if TYPE_CHECKING:
    from pipelines.workflows import Workflow
    from placebench.config.home import Home

app = typer.Typer(
    help="Measure how well language and vision models understand places.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,  # They would print local variables, keys among them.
)


Datasets = Annotated[
    list[str] | None,
    typer.Option(
        "--dataset", metavar="NAME", help="A dataset, or one variant of it; may be repeated. Default: all."
    ),
]
Models = Annotated[list[str] | None, typer.Option(metavar="NAME", help="May be repeated. Default: all.")]


def _print_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        print(f"placebench {version('placebench')}")
        raise typer.Exit


@app.callback()
def _options(
    home: HomeFolder = None,
    version: Annotated[
        bool, typer.Option("--version", help="Print the version.", callback=_print_version, is_eager=True)
    ] = False,
) -> None:
    pass


@app.command()
def demo(
    home: HomeFolder = None,
    baselines_only: Annotated[bool, typer.Option("--baselines-only", help="Skip the local model.")] = False,
) -> int:
    """Run the built-in sample with no key, print the leaderboard and write the report."""
    from pipelines.demo import run_demo

    workflow = run_demo(home, baselines_only)
    exit_code = _finish(workflow)
    print(f"\nReport: {workflow.home.root / 'report.html'}")
    return exit_code


@app.command()
def init(home: HomeFolder = None) -> None:
    """Write a commented home."""
    from placebench.config.scaffold import write_home

    print(write_home(home))


@app.command()
def build(
    dataset: Annotated[str, typer.Argument(help="A dataset of placebench.yaml.")],
    force: Annotated[bool, typer.Option("--force", help="Build again even if nothing changed.")] = False,
    home: HomeFolder = None,
) -> int:
    """Build and check a dataset. It buys no answer."""
    from pipelines.printing import print_build

    opened = open_home(home)
    keys = _keys(opened, [dataset])
    workflow = open_workflow(opened)
    if workflow.build(keys, force=force):
        print_build(opened, dataset)
    if opened.lake.partition().published():  # A rebuilt dataset may have made results stale.
        workflow.summarize()
    return workflow.exit_code


@app.command()
def run(
    model: Annotated[
        list[str], typer.Option(metavar="NAME", help="A model of placebench.yaml; may be repeated.")
    ],
    dataset: Datasets = None,
    limit: Annotated[int | None, typer.Option(min=1, help="Ask a seeded sample of this many items.")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Check the inputs and print the cost.")] = False,
    max_cost: Annotated[
        float | None, typer.Option(min=0, help="The most to spend in all, in USD. Default: the home's.")
    ] = None,
    batch: Annotated[bool, typer.Option("--batch", help="Use the provider's half-price batch API.")] = False,
    home: HomeFolder = None,
) -> int:
    """Build, ask and score. It buys only the answers that the journal lacks."""
    workflow, plan = start_run(model, dataset, limit, dry_run, max_cost, batch, home)
    if plan:
        from pipelines.printing import print_plan

        print_plan(plan)
    return _finish(workflow)


@app.command()
def predict(
    model: Annotated[str, typer.Option(help="A model of placebench.yaml.")],
    dataset: Annotated[str, typer.Option(help="An urban dataset with labels, or one variant of it.")],
    out: Annotated[Path, typer.Option(help="A .gpkg, .geojson or .parquet file.", dir_okay=False)],
    onto: Annotated[
        str | None, typer.Option(help="Map this dataset's regions instead. It needs no labels.")
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Check the inputs and print the cost.")] = False,
    max_cost: Annotated[
        float | None, typer.Option(min=0, help="The most to spend, in USD. Default: the home's.")
    ] = None,
    home: HomeFolder = None,
) -> int:
    """Map every region that has pictures, with 90% intervals. It buys only what the journal lacks."""
    from pipelines.mapping import predict

    require_sum(max_cost)
    return predict(open_home(home), model, dataset, onto, out, max_cost, dry_run)


@app.command()
def check(
    model: Annotated[str, typer.Option(help="A model of placebench.yaml.")], home: HomeFolder = None
) -> int:
    """Test a model's key, sight, token counts and price with one request, for about a cent."""
    from placebench.inference.probe import probe
    from placebench.output.formatting import for_terminal

    verdicts = probe(open_home(home), model)
    for verdict in verdicts:
        mark = {True: "ok", None: "warning", False: "failed"}[verdict.is_good]
        print(f"{verdict.subject:8} {mark:8} {for_terminal(' '.join(verdict.detail.split()))}")
    return int(any(verdict.is_good is False for verdict in verdicts))


@app.command()
def set_aside(
    model: Annotated[str, typer.Option(help="A model of placebench.yaml.")],
    dataset: Datasets = None,
    status: Annotated[
        list[str] | None,
        typer.Option(metavar="STATUS", help="ok, refused or truncated; may be repeated. Default: all."),
    ] = None,
    since: Annotated[datetime | None, typer.Option(help="Bought at or after this time, in UTC.")] = None,
    before: Annotated[datetime | None, typer.Option(help="Bought before this time, in UTC.")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only count them.")] = False,
    home: HomeFolder = None,
) -> int:
    """Set chosen answers aside, so that the next run asks for them again. They stay in the journal."""
    from placebench.evaluation.asking_again import choose_replies, results_using, set_replies_aside
    from placebench.journal.messages import RECEIVED

    if unknown := next((name for name in status or () if name not in RECEIVED), None):
        raise ConfigError(f"There is no status '{unknown}'; {suggest(unknown, RECEIVED)}")
    opened = open_home(home)
    keys = _keys(opened, dataset) if dataset else []
    replies = choose_replies(opened, model, keys, status or RECEIVED, since, before)
    if dry_run or not replies:
        print(f"Answers that match: {len(replies):,}. Nothing was changed.")
        return 0
    affected = results_using(opened, replies)
    path = set_replies_aside(opened, model, replies)
    print(f"Answers set aside: {len(replies):,}. `placebench run --model {model}` asks for them again.")
    print(f"To bring them back, delete {path} and run `placebench rescore`.")
    (workflow := open_workflow(opened)).rescore_pairs(affected)
    return workflow.exit_code


@app.command()
def rescore(
    model: Models = None,
    dataset: Datasets = None,
    home: HomeFolder = None,
) -> int:
    """Score the journal's answers again. It buys nothing."""
    opened = open_home(home)
    keys = _keys(opened, dataset)
    workflow = open_workflow(opened)
    workflow.rescore(model or [], keys)
    return _finish(workflow)


@app.command()
def import_answers(
    files: Annotated[
        list[Path],
        typer.Argument(help="Tables of predictions, or logs of answers.", exists=True, dir_okay=False),
    ],
    dataset: Annotated[str, typer.Option(help="The dataset that they answer.")],
    model: Annotated[str | None, typer.Option(help="The model's name. Default: the file's own.")] = None,
    column: Annotated[
        list[str] | None,
        typer.Option(metavar="ROLE=HEADER", help="A table's column, such as lat=guess_y; may be repeated."),
    ] = None,
    sheet: Annotated[str | None, typer.Option(help="A workbook's sheet, where it has several.")] = None,
    encoding: Annotated[str | None, typer.Option(help="A table's text encoding, such as cp932.")] = None,
    layer: Annotated[
        str | None, typer.Option(help="A GeoPackage's layer, or a file in a zip archive.")
    ] = None,
    home: HomeFolder = None,
) -> int:
    """Import and score predictions or recorded answers."""
    pairs = [given.partition("=") for given in column or ()]
    if not all(role and header for role, _, header in pairs):
        raise ConfigError("--column takes a role and a header, as in --column lat=guess_y.")
    try:
        encoding = encoding and known_encoding(encoding)
    except ValueError as error:
        raise ConfigError(f"--encoding: {error}.") from None
    flags = {name: f"--{name}" for name in ("sheet", "encoding", "layer")}
    tables = [DataFile(path, sheet, encoding, layer, flags) for path in files]
    workflow = open_workflow(open_home(home))
    workflow.import_logs(tables, dataset, model, {role: header for role, _, header in pairs})
    return _finish(workflow)


@app.command()
def reproduce(
    source: Annotated[
        Path | None,
        typer.Option(
            "--from", help="A folder with the logs, instead of a download.", exists=True, file_okay=False
        ),
    ] = None,
    sets: Annotated[
        list[str] | None, typer.Option("--set", metavar="NAME", help="gss, upc or pcw; may be repeated.")
    ] = None,
    home: HomeFolder = None,
) -> int:
    """Score IMAGEO-Bench's published answers, and print our figures beside the paper's."""
    from pipelines.reproduce import reproduce
    from placebench.config.home import Home, home_folder
    from placebench.config.loading import Config

    return reproduce(Home(home_folder(home), Config()), source, sets or ())


@app.command()
def train(
    dataset: Annotated[str, typer.Option(help="An urban dataset, or one variant of it.")],
    model: Annotated[str, typer.Option(help="The base: a local model, a Hugging Face name or a folder.")],
    name: Annotated[str, typer.Option(help="The new model's name.")],
    epochs: Annotated[float | None, typer.Option(help="Passes over the training split. Default: 3.")] = None,
    learning_rate: Annotated[float | None, typer.Option(help="At its peak. Default: 0.0005.")] = None,
    rank: Annotated[int | None, typer.Option(help="LoRA's rank. Default: 16.")] = None,
    batch_size: Annotated[int | None, typer.Option(help="Examples in one step. Default: 8.")] = None,
    seed: Annotated[int | None, typer.Option(help="Default: 0.")] = None,
    home: HomeFolder = None,
) -> int:
    """Fine-tune a model with LoRA on the training split, and rank it. After a kill, run it again."""
    from pipelines.training import train

    given = {
        "epochs": epochs,
        "learning_rate": learning_rate,
        "rank": rank,
        "batch_size": batch_size,
        "seed": seed,
    }
    return _finish(
        train(open_home(home), dataset, model, name, **{k: v for k, v in given.items() if v is not None})
    )


@app.command()
def export_training(
    dataset: Annotated[str, typer.Option(help="An urban dataset, or one variant of it.")],
    out: Annotated[Path, typer.Option(help="The folder to write.", file_okay=False)],
    prompts: Annotated[
        Literal["short", "full"], typer.Option(help="As the tuned model's setting.")
    ] = "short",
    home: HomeFolder = None,
) -> int:
    """Write an urban dataset's training split as chat JSON Lines, with its images."""
    from pipelines.training import export_training

    return export_training(open_home(home), dataset, out, prompts)


@app.command()
def sql(
    query: Annotated[str, typer.Argument(help="DuckDB SQL; `show tables` lists the views.")],
    format: Annotated[Literal["table", "csv", "json"], typer.Option(help="How to print.")] = "table",
    home: HomeFolder = None,
) -> None:
    """Query the views."""
    from pipelines.querying import print_query

    print_query(open_home(home), query, format)


@app.command()
def status(home: HomeFolder = None) -> None:
    """Show which results are current, why the others are not, and what would mend them."""
    from pipelines.printing import print_status

    print_status(open_home(home))


@app.command()
def report(
    out: Annotated[
        Path | None,
        typer.Option(help="Default: report.html, or report-private.html, in the home.", dir_okay=False),
    ] = None,
    private: Annotated[
        bool, typer.Option("--private", help="Leave out pictures, replies and exact coordinates.")
    ] = False,
    home: HomeFolder = None,
) -> None:
    """Write the HTML report."""
    opened = open_home(home)
    file = (out or opened.root / ("report-private.html" if private else "report.html")).absolute()
    open_workflow(opened).report(file, private)
    print(file)


@app.command()
def export(
    out: Annotated[
        Path | None, typer.Option(help="Default: export/, or export-private/, in the home.", file_okay=False)
    ] = None,
    format: Annotated[
        list[str] | None,
        typer.Option(
            metavar="FORMAT",
            help="csv, parquet, markdown, latex, geojson, gpkg, png or pdf; may be repeated. Default: all.",
        ),
    ] = None,
    view: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME", help="Write this view whole, in place of the usual tables; may be repeated."
        ),
    ] = None,
    query: Annotated[
        list[str] | None,
        typer.Option(metavar="[NAME=]SQL", help="Write this query's rows instead; may be repeated."),
    ] = None,
    dataset: Datasets = None,
    model: Models = None,
    intervals: Annotated[
        bool, typer.Option("--intervals", help="Give 95% intervals in the papers' tables.")
    ] = False,
    private: Annotated[
        bool, typer.Option("--private", help="Leave out ids, texts, pictures and exact positions.")
    ] = False,
    home: HomeFolder = None,
) -> None:
    """Write tables, places and figures as files."""
    from placebench.evaluation.trials import require_model
    from placebench.report.export import export
    from placebench.report.selection import Selection

    opened = open_home(home)
    for name in model or ():
        require_model(opened, name)
    selection = Selection(
        _keys(opened, dataset) if dataset else [], model or [], private or opened.config.report.private
    )
    (workflow := open_workflow(opened)).summarize()  # Ranks may have gone stale since the last run.
    if workflow.exit_code:
        raise typer.Exit(workflow.exit_code)
    folder = out or opened.root / ("export-private" if private else "export")
    for path in export(opened, folder, selection, format or (), view or (), query or (), intervals):
        print(path)


@app.command()
def ui(
    port: Annotated[int, typer.Option(min=1, max=65535, help="The port, on 127.0.0.1.")] = 3000,
    home: HomeFolder = None,
) -> None:
    """Start the Dagster UI and daemon for this home, on loopback."""
    from pipelines.serving import serve

    serve(open_home(home), port)


@app.command()
def worker(
    processes: Annotated[int, typer.Option(min=1, help="How many shards to buy at once.")] = 2,
    home: HomeFolder = None,
) -> None:
    """Buy answers for a cluster. It needs keys and addresses, in the environment or `.env`, and no config."""
    from placebench.config.home import Home, home_folder
    from placebench.config.loading import Config
    from resources.workers import work

    work(Home(home_folder(home), Config()), processes)


def _keys(home: Home, wanted: Sequence[str] | None) -> list[str]:
    from placebench.evaluation.trials import wanted_keys

    return wanted_keys(home, wanted)


def _finish(workflow: Workflow) -> int:
    from pipelines.printing import print_leaderboard
    from placebench.evaluation.summaries import WholeHome

    print_leaderboard(workflow.seen or WholeHome(workflow.home), workflow.scored_keys)
    return workflow.exit_code


def _with_suite_commands() -> typer.Typer:
    """A suite's `commands.py` has a Typer `app`, whose commands stand beside these."""
    whole = copy.copy(app)
    apps = {"Placebench": app} | {
        suite: module.app for suite in suite_entries() if (module := suite_module(suite, "commands"))
    }
    commands = [(command, owner) for owner, own in apps.items() for command in own.registered_commands]
    names = (
        (own.name or getattr(own.callback, "__name__", "").replace("_", "-"), owner)
        for own, owner in commands
    )
    require_unique("command", names)
    whole.registered_commands = [command for command, _ in commands]
    return whole


def execute(arguments: Sequence[str]) -> int:
    """Run one command, and return its exit status."""
    with messages_on_stderr() as log:
        try:
            return _with_suite_commands()(list(arguments), prog_name="placebench", standalone_mode=False) or 0
        except typer.TyperException as error:
            error.show()  # type: ignore[attr-defined]
            return error.exit_code
        except PlacebenchError as error:
            log.error("%s", error)
            return error.exit_code
        except BrokenPipeError:
            raise
        except OSError as error:
            log.error(
                "%s: %s; check the path, its permissions and the disk.",
                error.filename or "A file",
                error.strerror or error,
            )
            return 1


def main() -> None:
    os.environ["DAGSTER_DISABLE_TELEMETRY"] = "1"
    # A Windows console or an ASCII locale cannot show every place name.
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        sys.exit(execute(sys.argv[1:]))
    except BrokenPipeError:  # As under `| head`.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
