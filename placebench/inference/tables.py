"""The tables of what was paid for, and of what providers offer."""

from placebench.storage.schema import Columns, Table

USAGE: Columns = {
    "input_tokens": ("int", "Prompt tokens, cached ones included"),
    "output_tokens": ("int", "Reply tokens, reasoning included"),
    "cached_tokens": ("int", "Prompt tokens read from the provider's cache"),
    "reasoning_tokens": ("int", "Reply tokens spent on reasoning"),
    "cost_usd": ("float", "What the reply cost; empty when the price is unknown"),
}
ANSWERED: Columns = {
    "model_version": ("text", "The version that the provider says answered"),
    "answered_at": ("time", "When, in UTC"),
}

PURCHASES = Table(
    "purchases",
    "One paid reply in the journal, used or not. A copied segment or a repeated write gives it twice.",
    {
        "model": ("text", "The model that was asked, by its name at the time; a judge stands under its own"),
        "dataset": ("text", "The dataset that first needed it, with its variant if any"),
        "request_key": ("text", "The journal's key"),
        "status": (
            "text",
            "`ok`, `refused` or `truncated`; `error` for a failed try that may have been billed",
        ),
        "worst_usd": ("float", "The most that it can have cost, where the host gave no token counts"),
        "is_batch": ("bool", "Whether it came through a batch API"),
        **USAGE,
        **ANSWERED,
        "segment": ("text", "A hash of the journal's file and the prices that the row comes from"),
    },
    is_view=False,
)

PROVIDER_MODELS = Table(
    "provider_models",
    "One model that a configured provider has listed.",
    {
        "provider": ("text", "The provider"),
        "base_url": ("text", "Its host; empty for the provider's own"),
        "model_id": ("text", "The provider's name for the model"),
        "status": ("text", "`new` since the first poll, `current`, `retiring`, or `gone` from the list"),
        "has_vision": ("bool", "Whether it takes pictures; empty where the list does not say"),
        "retires_on": ("text", "The date on which the provider will shut it down"),
        "first_seen_at": ("time", "The first poll that listed it, in UTC"),
        "model": ("text", "Its name on the leaderboard, if it is configured or matched a pattern"),
    },
)
