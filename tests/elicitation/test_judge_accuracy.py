import re

import pytest

from tests.elicitation.judge_accuracy import PARTS, measure
from tests.needs import ROOT


def test_the_manual_gives_the_judges_measured_accuracy():
    manual = (ROOT / "docs/elicitation.md").read_text("utf-8")
    rows = re.findall(r"\| ([\d.]+) \(([\d.]+) to ([\d.]+)\) \| (\d+) \| ([\d.]+) \| (\d+) \|", manual)
    tuning, held_out = map(measure, PARTS)
    del held_out["optional resources recognised"]  # Too few to print.
    measured = [x for name in held_out for x in (*held_out[name], tuning[name].value, tuning[name].n)]
    assert [float(cell) for row in rows for cell in row] == pytest.approx(measured, abs=0.0051)
