"""What the whole journal says was paid."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from itertools import islice
from typing import TYPE_CHECKING, Any

from placebench.errors import PlacebenchError
from placebench.home import Home
from placebench.inference.batches import open_batches
from placebench.inference.coordination import History
from placebench.inference.orders import Respondent
from placebench.inference.shelf import every_record, replies_store
from placebench.inference.tables import PURCHASES
from placebench.inference.tariff import Tariff
from placebench.journal import Record
from placebench.messages import RECEIVED

if TYPE_CHECKING:
    import pandas as pd

_ROWS_AT_ONCE = 20_000


def purchases(home: Home) -> Iterator[pd.DataFrame]:
    """The rows of `PURCHASES`, in pieces: every received reply once, whether or not a result uses it."""
    import pandas as pd

    rows = _rows(home)
    while piece := list(islice(rows, _ROWS_AT_ONCE)):
        yield pd.DataFrame(piece, columns=list(PURCHASES.columns))


def read_history(home: Home) -> History:
    """What each ceiling has been charged, and what open batches have set aside."""
    batches = {batch.label: batch for batch in open_batches(home)}
    history = History(
        kept_usd={(label, pot): b.reserved_usd for label, b in batches.items() for pot in b.ceilings}
    )
    for _, record in _records(home):
        if record.get("batch") not in batches:
            for pot in record.get("ceilings", ()):
                history.spent_usd[pot] = history.spent_usd.get(pot, 0.0) + record.get("charged_usd", 0.0)
    return history


def _rows(home: Home) -> Iterator[tuple[Any, ...]]:
    tariffs: dict[str, dict[str, Tariff]] = {}
    for name, model in home.config.models.items():
        with suppress(PlacebenchError):  # A model that cannot be resolved keeps its recorded costs.
            tariffs.setdefault(Respondent.of(home, model).slug, {})[name] = Tariff(model)
    for slug, record in _records(home):
        if record["status"] in RECEIVED:
            # A renamed model is still the same respondent.
            named = tariffs.get(slug, {})
            tariff = named.get(record["model"]) or next(iter(named.values()), None)
            record.update(
                request_key=record["key"],
                is_batch="batch" in record,
                cost_usd=tariff.cost_usd(record) if tariff else record.get("cost_usd"),
                answered_at=datetime.fromisoformat(record["answered_at"]),
            )
            yield tuple(map(record.get, PURCHASES.columns))


def _records(home: Home) -> Iterator[tuple[str, Record]]:
    store = replies_store(home)
    for slug in sorted({name.partition("/")[0] for name in store.sizes() if "/" in name}):
        for record in every_record(store / slug):
            yield slug, record
