"""The table of what was paid for."""

from placebench.common_tables import ANSWERS
from placebench.schema import Table

_AS_IN_ANSWERS = (
    "input_tokens",
    "output_tokens",
    "cached_tokens",
    "reasoning_tokens",
    "cost_usd",
    "model_version",
    "answered_at",
)

PURCHASES = Table(
    "purchases",
    "One paid reply in the journal, whether or not a result still uses it.",
    {
        "model": ("text", "The model that was asked, by its name at the time; a judge stands under its own"),
        "dataset": ("text", "The dataset that first needed it, with its variant if any"),
        "request_key": ("text", "The journal's key"),
        "status": ("text", "`ok`, `refused` or `truncated`"),
        "is_batch": ("bool", "Whether it came through a batch API"),
        **{name: ANSWERS.columns[name] for name in _AS_IN_ANSWERS},
    },
    is_view=False,
)
