"""Reading the journal by column gives what reading it by record does."""

import tempfile
from contextlib import closing
from itertools import cycle
from pathlib import Path
from unittest import mock

import orjson
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from placebench.config.settings import ModelSettings
from placebench.errors import InputError
from placebench.inference import purchases
from placebench.inference.cost_model import CostModel
from placebench.journal import segments
from placebench.journal.columns import read_columns
from placebench.journal.segments import Reader, encode
from placebench.storage.store import Store

FIELDS = pa.schema({"key": pa.string(), "tokens": pa.int64(), "usd": pa.float64()})
RECORDS = st.fixed_dictionaries(
    {"text": st.text()},
    optional={"key": st.text(), "tokens": st.integers(0, 2**40), "usd": st.floats(0, 1e6)},
)
FORMS = [
    lambda record: orjson.dumps({"format": 1, **record}) + b"\n",  # As release 0.1.0 wrote it.
    lambda record: encode([record]).replace(b'"text"', b'"test"'),
    lambda record: encode([record])[:-1] + b"\r\n",
    lambda record: encode([record])[:30] + b"\n",
    lambda record: b"\n",
]
LINES = st.one_of(
    st.lists(RECORDS).map(encode),
    st.builds(lambda form, record: form(record), st.sampled_from(FORMS), RECORDS),
)


def rows_of(reader):
    return [row for rows in read_columns(reader, reader.segments(), FIELDS) for row in rows.to_pylist()]


@given(st.lists(st.lists(LINES).map(b"".join), min_size=1, max_size=3), st.integers(0, 400), st.data())
def test_columns_equal_records_through_damage_and_growth(contents, cut, data):
    chunk_bytes = data.draw(st.sampled_from([40, 300, 10**6]))
    with tempfile.TemporaryDirectory() as folder:
        store = Store.local(Path(folder))
        by_column, by_record = Reader(store), Reader(store)
        for end in (cut, None):
            for number, content in enumerate(contents):
                store.write(f"{number}.jsonl", content[:end])
            expected = [
                place._asdict() | {name: record.get(name) for name in FIELDS.names}
                for place, record in by_record.read_new(by_record.segments())
            ]
            with mock.patch.object(segments, "_CHUNK_BYTES", chunk_bytes):
                assert rows_of(by_column) == expected


def test_whole_records_are_not_decoded_one_by_one(tmp_path, monkeypatch):
    (store := Store.local(tmp_path)).write("a.jsonl", encode({"tokens": number} for number in range(50)))
    monkeypatch.setattr(Reader, "decoded", None)
    assert [row["tokens"] for row in rows_of(Reader(store))] == list(range(50))


@pytest.mark.parametrize("odd", [{"tokens": 2**63}, {"tokens": "many"}, {"text": "long" * 10**6}])
def test_an_odd_record_and_its_neighbours_are_kept(tmp_path, odd):
    records = [{"key": "a", "tokens": 1}, {"key": "b", **odd}, {"key": "c", "tokens": 3}]
    (store := Store.local(tmp_path)).write("a.jsonl", encode(records))
    assert [(row["key"], row["tokens"]) for row in rows_of(Reader(store))] == [
        ("a", 1),
        ("b", None),
        ("c", 3),
    ]


def test_a_read_that_failed_skips_nothing_the_next_time(tmp_path):
    reader = Reader(store := Store.local(tmp_path))
    store.write("a.jsonl", encode([{"key": "a"}]))
    store.write("b.jsonl", encode([{"key": "b", "format": 2}]))
    with pytest.raises(InputError, match="upgrade"):
        rows_of(reader)
    store.delete("b.jsonl")
    assert [row["key"] for row in rows_of(reader)] == ["a"]


def test_a_caller_that_stops_at_the_last_chunk_skips_nothing_the_next_time(tmp_path):
    reader = Reader(store := Store.local(tmp_path))
    store.write("a.jsonl", encode([{"key": "a"}]))
    with closing(read_columns(reader, reader.segments(), FIELDS)) as chunks:
        next(chunks)
    assert [row["key"] for row in rows_of(reader)] == ["a"]
    assert rows_of(reader) == []


COUNT = st.none() | st.integers(0, 10**7)
USAGE = st.fixed_dictionaries(
    dict.fromkeys(("input_tokens", "output_tokens", "cached_tokens", "cache_write_tokens"), COUNT)
    | dict.fromkeys(("cost_usd", "reported_usd"), st.none() | st.floats(0, 10))
)
BILLING = st.fixed_dictionaries(
    {"batch": st.sampled_from([None, "b"]), "service_tier": st.sampled_from([None, "flex", "priority"])}
)
PRICES = [None, {"input": 0, "output": 0}, {"input": 1.1, "output": 7, "cached_input": 0.3, "search": 0.01}]


@given(
    st.lists(USAGE, min_size=1, max_size=6),
    st.lists(BILLING, min_size=1, max_size=2),
    st.sampled_from(PRICES),
    st.sampled_from([{}, {"service_tier": "flex"}, {"tools": [{"type": "web_search"}]}]),
)
def test_costs_by_column_equal_those_by_record(usages, billings, price, params):
    model = ModelSettings(
        provider="openai", id="m", base_url="http://127.0.0.1:9", price=price, params=params
    )
    paid = {"status": "ok", "answered_at": "2026-01-01T00:00:00"}
    records = [paid | usage | billing for usage, billing in zip(usages, cycle(billings))]
    by_column = CostModel(model).costs_usd(pa.Table.from_pylist(records, purchases._FIELDS))
    assert by_column == list(map(CostModel(model).cost_usd, records))
