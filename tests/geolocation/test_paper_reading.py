"""Two details of how IMAGEO-Bench's own code reads a reply."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from placebench.suites.geolocation import paper


@given(st.lists(st.sampled_from(["no", "No", "ne", "s", "w", "é", "_", " ", "-"])).map("".join))
def test_only_the_whole_words_no_and_none_deny_a_landmark(note):
    assert paper.has_landmark(note) == {"no", "none"}.isdisjoint(re.findall(r"\w+", note.lower()))


@pytest.mark.parametrize(
    ("written", "read"),
    [(1, 1), (5, 5), (0, None), (-3, None), (45, None), (True, None), (4.0, 4), ("3/5", 3)],
)
def test_a_confidence_is_a_whole_number_from_one_to_five(written, read):
    row = paper.read_answer({"reverse_geocoding": {"confidence": written}}, None)
    assert row[paper.COLUMNS.index("confidence")] == read
