"""The table of what providers offer."""

from placebench.schema import Table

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
