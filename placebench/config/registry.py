"""Finds the suites and the providers: the built-in ones, and those that installed packages register."""

import importlib
from collections.abc import Callable, Iterable
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from types import ModuleType
from typing import Any

from placebench.errors import ConfigError, suggest
from placebench.memory import importing
from placebench.storage.files import module_file

GROUP = "placebench.suites"
_BUILT_IN = ("elicitation", "geolocation", "urban")
PROVIDER_GROUP = "placebench.providers"
_BUILT_IN_PROVIDERS = {
    "openai": "openai:OpenAIProvider",
    "gemini": "gemini:GeminiProvider",
    "anthropic": "anthropic:AnthropicProvider",
    "transformers": "local:LocalProvider",
    "python": "function:FunctionProvider",
}


installed_entries = cache(entry_points)  # It reads every installed package's metadata.


@cache
def suite_entries() -> dict[str, EntryPoint]:
    """Nothing is imported yet."""
    entries = [EntryPoint(name, f"{GROUP}.{name}.suite:SUITE", GROUP) for name in _BUILT_IN]
    entries += sorted(installed_entries().select(group=GROUP), key=lambda entry: entry.name)
    require_unique("suite", ((entry.name, entry.module) for entry in entries))
    return {entry.name: entry for entry in entries}


@cache
def load_suites() -> dict[str, Any]:
    suites = {}
    for name, entry in suite_entries().items():
        try:
            suites[name] = entry.load()
        except (ImportError, AttributeError) as error:
            raise ConfigError(
                f"The suite '{name}' cannot be loaded from {entry.value} ({error}); mend or uninstall it."
            ) from error
        if getattr(suites[name], "name", None) != name:
            raise ConfigError(
                f"{entry.value} is not a suite named '{name}'; give its entry point its `name`."
            )
    require_unique("preset", ((preset, name) for name, suite in suites.items() for preset in suite.presets()))
    return suites


def suite_module(suite: str, name: str) -> ModuleType | None:
    """An optional module beside the suite's own, such as `report`."""
    package = suite_entries()[suite].module.rpartition(".")[0]
    is_there = package and module_file(f"{package}.{name}")
    return importlib.import_module(f"{package}.{name}") if is_there else None


@cache
def provider_entries() -> dict[str, EntryPoint]:
    """Nothing is imported yet."""
    group = PROVIDER_GROUP
    entries = [EntryPoint(name, f"{group}.{target}", group) for name, target in _BUILT_IN_PROVIDERS.items()]
    entries += sorted(installed_entries().select(group=group), key=lambda entry: entry.name)
    require_unique(
        "provider", [("baseline", "placebench"), *((entry.name, entry.module) for entry in entries)]
    )
    return {entry.name: entry for entry in entries}


def provider_names() -> list[str]:
    """Baselines are answered by their suites, and so have no entry."""
    return [*provider_entries(), "baseline"]


def load_provider(name: str) -> Callable[..., Any]:
    if not (entry := provider_entries().get(name)):
        raise ConfigError(f"There is no provider '{name}'; {suggest(name, provider_entries())}")
    try:
        with importing():
            return entry.load()
    except (ImportError, AttributeError) as error:
        raise ConfigError(
            f"The provider '{name}' cannot be loaded from {entry.value} ({error}); mend or uninstall it."
        ) from error


def require_unique(kind: str, names_and_owners: Iterable[tuple[str, str]]) -> None:
    owners: dict[str, str] = {}
    for name, owner in names_and_owners:
        if name.lower() in owners:
            raise ConfigError(
                f"Both {owners[name.lower()]} and {owner} have a {kind} named '{name}'; "
                "rename one, or uninstall its package."
            )
        owners[name.lower()] = owner
