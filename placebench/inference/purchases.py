"""What the whole journal says was paid."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from datetime import datetime
from itertools import islice, starmap
from typing import TYPE_CHECKING, Any

from placebench.config.home import Home
from placebench.config.settings import ModelSettings
from placebench.errors import PlacebenchError
from placebench.inference.coordination.contract import History
from placebench.inference.cost_model import CostModel
from placebench.inference.identity import ModelIdentity
from placebench.inference.tables import PURCHASES
from placebench.journal.batch_store import open_batches
from placebench.journal.index import replies_store
from placebench.journal.messages import RECEIVED
from placebench.journal.records import FAILED_TRY, every_record, is_sound
from placebench.journal.segments import SUFFIX, Reader, Record
from placebench.storage.hashing import digest

if TYPE_CHECKING:
    import pandas as pd

_ROWS_AT_ONCE = 20_000


def purchases(home: Home, earlier: Iterable[pd.DataFrame] = ()) -> Iterator[pd.DataFrame]:
    """The rows of `PURCHASES`, in pieces. A segment is read only if `earlier` lacks it as it now is."""
    store, models = replies_store(home), _models_by_folder(home)
    settings = {
        slug: digest([[name, own.model_dump_json()] for name, own in named.items()])
        for slug, named in models.items()
    }
    segments = {
        digest([name, info.size, info.mtime_ns, settings.get(name.partition("/")[0])])[:20]: (name, info.size)
        for name, info in store.listing().items()
        if "/" in name and name.endswith(SUFFIX)
    }
    wanted = list(segments)
    for rows in earlier:
        if len(rows := rows[rows["segment"].isin(wanted)]):
            yield rows
        for known in rows["segment"].unique():
            segments.pop(known, None)
    cost_models = {
        slug: {name: CostModel(own) for name, own in named.items()} for slug, named in models.items()
    }
    stamps = {name: stamp for stamp, (name, _) in segments.items()}
    paid = (
        (place.segment, record)
        for place, record in Reader(store, is_sound).read_new(dict(segments.values()))
        if record["status"] in RECEIVED or FAILED_TRY in record
    )
    while piece := list(islice(paid, _ROWS_AT_ONCE)):
        yield _frame(piece, stamps, cost_models)


def read_history(home: Home) -> History:
    """What each ceiling has been charged, and what open batches have set aside."""
    batches = {batch.label: batch for batch in open_batches(home)}
    history = History(
        kept_usd={(label, budget): b.reserved_usd for label, b in batches.items() for budget in b.ceilings}
    )
    for _, record in _records(home):
        if record.get("batch") not in batches:
            for budget in record.get("ceilings", ()):
                history.spent_usd[budget] = history.spent_usd.get(budget, 0.0) + record.get(
                    "charged_usd", 0.0
                )
    return history


def _models_by_folder(home: Home) -> dict[str, dict[str, ModelSettings]]:
    found: dict[str, dict[str, ModelSettings]] = {}
    for name, model in home.config.models.items():
        with suppress(PlacebenchError):  # A model that cannot be resolved keeps its recorded costs.
            found.setdefault(ModelIdentity(home, model).slug, {})[name] = model
    return found


def _frame(
    paid: list[tuple[str, Record]],
    stamps: Mapping[str, str],
    cost_models: Mapping[str, Mapping[str, CostModel]],
) -> pd.DataFrame:
    import pandas as pd

    def cost_usd(segment: str, record: Record) -> float | None:
        named = cost_models.get(segment.partition("/")[0], {})
        # A renamed model keeps its folder.
        if not (model := named.get(record.get("model", "")) or next(iter(named.values()), None)):
            return record.get("cost_usd")
        return model.cost_usd(record | {"status": "ok"} if FAILED_TRY in record else record)

    records = [record for _, record in paid]
    columns: dict[str, list[Any]] = {
        "request_key": [record.get("key") or record[FAILED_TRY] for record in records],
        "is_batch": ["batch" in record for record in records],
        "cost_usd": list(starmap(cost_usd, paid)),
        "answered_at": [datetime.fromisoformat(record["answered_at"]) for record in records],
        "segment": [stamps[segment] for segment, _ in paid],
    }
    return pd.DataFrame(
        {name: columns.get(name) or [record.get(name) for record in records] for name in PURCHASES.columns},
        dtype=object,
    )


def _records(home: Home) -> Iterator[tuple[str, Record]]:
    store = replies_store(home)
    for slug in sorted({name.partition("/")[0] for name in store.sizes() if "/" in name}):
        for record in every_record(store / slug):
            yield slug, record
