"""What the config lets automation spend. Each run reads it again, so turning it off takes effect."""

from datetime import UTC, datetime

from placebench.automation import adopted
from placebench.automation.listings import is_wanted
from placebench.config import load_config
from placebench.errors import ConfigError
from placebench.home import CONFIG_NAME, Home
from placebench.inference.spending import Ceiling

_PERIODS = {"day": "%Y-%m-%d", "week": "%G-W%V", "month": "%Y-%m"}


def is_adopted(home: Home, model: str) -> bool:
    """Whether a pattern brought this model in, and the user has not configured it since."""
    is_kept = (home.lake.journal / adopted.FOLDER).exists(f"{model}.json")
    return is_kept and model not in load_config(home.root / CONFIG_NAME).models


def may_start(home: Home, model: str) -> bool:
    return (
        is_wanted(home, home.model(model).id)
        if is_adopted(home, model)
        else home.config.automation.new_models
    )


def may_retry(home: Home, model: str) -> bool:
    wish = home.config.automation.retry_incomplete
    return may_start(home, model) if wish is None else wish


def is_permitted(home: Home, model: str) -> bool:
    return may_start(home, model) or may_retry(home, model)


def ceilings(home: Home, model: str) -> tuple[Ceiling, ...]:
    """A model's pot is never refilled: raising `max_cost` is what lets it go on."""
    settings = home.config.automation
    if settings.max_cost is None or not is_permitted(home, model):
        raise ConfigError(f"Automation is off for {model}, so this run buys nothing; start one yourself.")
    own = Ceiling(f"automation/{model}", settings.max_cost)
    if not is_adopted(home, model):
        return (own,)
    period = datetime.now(UTC).strftime(_PERIODS[settings.period])
    return own, Ceiling(f"patterns/{period}", settings.max_period_cost or 0)
