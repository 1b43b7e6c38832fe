"""The real command line: in this process, or in one of its own."""

import contextlib
import io
import json
import subprocess
import sys
from typing import NamedTuple

from pipelines.cli import execute


class Outcome(NamedTuple):
    code: int
    out: str
    err: str


def run(home, *arguments):
    out, err = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        code = execute(_arguments(home, arguments))
    return Outcome(code, out.getvalue(), err.getvalue())


def start(home, *arguments, **options):
    return subprocess.Popen([sys.executable, "-m", "placebench", *_arguments(home, arguments)], **options)


def rows(home, query):
    outcome = run(home, "sql", query, "--format", "json")
    assert outcome.code == 0, outcome.err
    return json.loads(outcome.out)


def _arguments(home, arguments):
    folder = home.root if hasattr(home, "config") else home
    return [*map(str, arguments), "--home", str(folder)]
