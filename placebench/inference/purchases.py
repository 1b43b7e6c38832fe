"""What the whole journal says was paid."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from datetime import datetime
from itertools import groupby
from typing import TYPE_CHECKING, Any

import pyarrow as pa
import pyarrow.compute as pc

from placebench.config.home import Home
from placebench.config.settings import ModelSettings
from placebench.errors import PlacebenchError
from placebench.inference.coordination.contract import History
from placebench.inference.cost_model import CostModel
from placebench.inference.identity import ModelIdentity
from placebench.inference.tables import PURCHASES
from placebench.journal.batch_store import open_batches
from placebench.journal.columns import read_columns
from placebench.journal.index import replies_store
from placebench.journal.messages import RECEIVED
from placebench.journal.records import COUNTS, FAILED_TRY, every_record, is_sound
from placebench.journal.segments import SUFFIX, Reader, Record
from placebench.storage.hashing import digest

if TYPE_CHECKING:
    import pandas as pd

_FIELDS = pa.schema(
    dict.fromkeys(("key", FAILED_TRY, "status", "answered_at", "batch"), pa.string())
    | dict.fromkeys(("model", "dataset", "model_version", "service_tier"), pa.string())
    | dict.fromkeys(COUNTS, pa.int64())
    | dict.fromkeys(("cost_usd", "reported_usd", "worst_usd"), pa.float64())
)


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
    stamps = {name: stamp for stamp, (name, _) in segments.items()}
    for slug, inside in groupby(segments.values(), lambda segment: segment[0].partition("/")[0]):
        named = {name: CostModel(own) for name, own in models.get(slug, {}).items()}
        renamed = next(iter(named.values()), None)  # It keeps its folder.
        for paid in read_columns(Reader(store, is_sound), dict(inside), _FIELDS):
            paid = paid.filter(
                pc.or_(pc.is_in(paid["status"], pa.array(RECEIVED)), paid[FAILED_TRY].is_valid())
            )
            for name in (names := paid["model"].fill_null("")).unique().to_pylist():
                yield _frame(paid.filter(pc.equal(names, name)), stamps, named.get(name, renamed))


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


def _frame(paid: pa.Table, stamps: Mapping[str, str], model: CostModel | None) -> pd.DataFrame:
    import pandas as pd

    columns = {name: paid[name] for name in paid.column_names} | {
        "request_key": pc.coalesce(paid["key"], paid[FAILED_TRY]),
        "is_batch": paid["batch"].is_valid(),
        "cost_usd": model.costs_usd(paid) if model else paid["cost_usd"],
        "answered_at": _times(paid["answered_at"]),
        "segment": list(map(stamps.get, paid["segment"].to_pylist())),
    }
    return pa.table(columns, PURCHASES.arrow).to_pandas(types_mapper=pd.ArrowDtype)


def _times(texts: pa.ChunkedArray) -> Any:
    try:
        return texts.cast(pa.timestamp("us"))
    except pa.ArrowInvalid:  # Python reads more forms, such as those with a time zone.
        return list(map(datetime.fromisoformat, texts.to_pylist()))


def _records(home: Home) -> Iterator[tuple[str, Record]]:
    store = replies_store(home)
    for slug in sorted({name.partition("/")[0] for name in store.sizes() if "/" in name}):
        for record in every_record(store / slug):
            yield slug, record
