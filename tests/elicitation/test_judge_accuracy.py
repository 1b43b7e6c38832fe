import re

import pytest

from tests.elicitation.judge_accuracy import TUNED, UNSEEN, measure
from tests.needs import ROOT


def test_the_judge_keeps_its_floor_on_unseen_answers():
    measured = measure(UNSEEN)
    assert measured["resource recall"].value >= 0.85
    assert measured["resource precision"].value >= 0.95


def test_the_manual_gives_the_judges_measured_accuracy():
    manual = (ROOT / "docs/validation.md").read_text("utf-8")
    rows = re.findall(r"\| ([\d.]+) \(([\d.]+) to ([\d.]+)\) \| (\d+) \| ([\d.]+) \| (\d+) \|", manual)
    tuned, unseen = measure(TUNED), measure(UNSEEN)
    measured = [x for name in unseen for x in (*unseen[name], tuned[name].value, tuned[name].n)]
    assert [float(cell) for row in rows for cell in row] == pytest.approx(measured, abs=0.0051)
