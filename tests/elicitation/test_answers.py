import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from placebench.suites.elicitation.answers import MAX_RESOURCES, read_answer, write_answer
from placebench.suites.elicitation.vocabulary import FIELDS
from tests.elicitation.helpers import resource

BOTH = '[{"name": "roads"}, {"name": "lakes"}]'


@pytest.mark.parametrize(
    "reply",
    [
        BOTH,
        f'```json\n{{"resources": {BOTH}}}\n```',
        f'Here it is: {{"required_resources": {BOTH}}} I hope that helps [1].',
        f'{{"name": "my analysis", "resources": {BOTH}}}',
        f'{{"steps": ["buffer"], "result": {{"datasets": {BOTH}}}}}',
        f'<think>[{{"name": "rivers"}}]</think>{BOTH}',
        f'[{{"name": "rivers"}}] No, rather: {BOTH}',
        f'{BOTH} A filter could be ["primary", "trunk"].',
        '{"Resource Name": "roads"}\n{"Resource Name": "lakes"}',
        "[{'name': 'roads',}, {'name': 'lakes'}",
        '["roads", "lakes"]',
    ],
)
def test_resources_are_found_however_the_reply_wraps_them(reply):
    assert read_answer(reply) == [resource("lakes"), resource("roads")]


@pytest.mark.parametrize(
    "reply",
    [
        "I cannot help.",
        "[]",
        '{"resources": []}',
        '{"resources": [], "notes": ["none needed"]}',
        '[{"role": "x"}, 3]',
        '{"name": "N/A"}',
        "[" * 100_000,
        json.dumps(["roads"] * (MAX_RESOURCES + 1)),
    ],
    ids=lambda reply: reply[:20],
)
def test_a_reply_without_a_list_of_named_resources_is_unusable(reply):
    assert read_answer(reply) == []


def test_values_become_text_or_placeholders():
    fields = {"name": "roads", "time": 2020, "attributes": ["a", {"b": 1}], "format": "N/A", "theme": None}
    expected = {"time_coverage": "2020", "other_attributes_include": "a; b: 1", "format": "not_applicable"}
    assert read_answer(json.dumps(fields)) == [resource("roads", **expected)]


_VALUES = st.recursive(
    st.none() | st.integers() | st.text(st.characters(), max_size=8),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from([*FIELDS, "resources"]), inner)
    ),
    max_leaves=10,
)


@given(_VALUES)
def test_what_was_read_can_be_stored_and_reads_the_same_again(value):
    answer = read_answer(json.dumps(value))
    assert read_answer(write_answer(answer).encode().decode()) == answer
