"""The settings of placebench.yaml. Each suite adds those of its own datasets."""

import calendar
import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, Self
from urllib.parse import urlsplit

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    JsonValue,
    ValidationInfo,
    field_validator,
    model_validator,
)

from placebench.errors import suggest
from placebench.readers.files import DataFile, known_encoding

# Every API has its own name for the output cap; under `params`, any of them sets `max_tokens`.
CAP_NAMES = ("max_tokens", "max_completion_tokens", "max_output_tokens", "max_new_tokens")

DELIVERY_SETTINGS = {
    *("api_key_env", "concurrency", "rpm", "tpm", "timeout_s", "retries"),
    *("api", "api_version", "headers_env", "project", "stream"),
}
"""The model settings that change how answers are fetched, and never what they say."""

EXPERIMENT_SETTINGS = {"repeats", "ablations"}
"""The dataset settings that change what is asked, and never the items."""

CLOUDS = {"azure": ("openai",), "vertex": ("gemini", "anthropic"), "bedrock": ("anthropic",)}
VARIABLE = r"^[A-Za-z_][A-Za-z0-9_]*$"


def _from_home(path: Path, info: ValidationInfo) -> Path:
    root: Path = (info.context or {}).get("root", Path.cwd())
    return root / Path(str(path).replace("\\", "/")).expanduser()


InputPath = Annotated[Path, AfterValidator(_from_home)]
"""A file or folder of the user's, relative to the home. It must exist at build time, and is watched."""


def paths_in(settings: object) -> Iterator[Path]:
    """Every path in dumped settings, however deeply nested."""
    match settings:
        case Path():
            yield settings
        case dict():
            yield from paths_in(list(settings.values()))
        case list() | tuple():
            yield from (path for value in settings for path in paths_in(value))


class Settings(BaseModel):
    """A block of settings. Attribute docstrings become the config reference."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        use_attribute_docstrings=True,
        coerce_numbers_to_str=True,
        allow_inf_nan=False,
        defer_build=True,  # A command builds only the validators that its config needs.
    )

    @model_validator(mode="before")
    @classmethod
    def _name_unknown_settings(cls, given: Any) -> Any:
        known = [field.alias or name for name, field in cls.model_fields.items()]
        for name in given if isinstance(given, dict) else ():
            if name not in known:
                raise ValueError(f"unknown setting '{name}'; {suggest(str(name), known)}")
        return given


Encoding = Annotated[str, AfterValidator(known_encoding)]


class FileSettings(Settings):
    """A block that names a table or a GIS file, and may say how to read it."""

    place: ClassVar[str] = "beside `path`"
    """Where a message says that its settings go."""

    sheet: str | None = None
    """The workbook's sheet. Default: the only one that has the columns."""
    encoding: Encoding | None = None
    """The file's text encoding, such as `cp932` or `gbk`. Default: the one that its bytes show."""
    layer: str | None = None
    """The layer of a GIS file, the file in a zip archive, or the variable of a NetCDF file, where it has
    several."""

    def file(self, path: Path) -> DataFile:
        settings = {name: f"`{name}`" for name in type(self).model_fields}
        return DataFile(path, self.sheet, self.encoding, self.layer, settings, self.place)


def path_alone(given: Any) -> Any:
    """A bare path is short for a block with just that."""
    return {"path": given} if isinstance(given, str | Path) else given


class Price(Settings):
    """USD per million tokens."""

    input: float = Field(ge=0)
    """Prompt tokens, images included."""
    output: float = Field(ge=0)
    """Reply tokens, reasoning included."""
    cached_input: float | None = Field(None, ge=0)
    """Prompt tokens read from the provider's cache. Default: the input price."""
    search: float | None = Field(None, ge=0)
    """For a model with a host's search tool: its fees for one request, in plain USD. Default: unknown."""


class ModelSettings(Settings):
    """One entry under `models`."""

    provider: Literal["openai", "gemini", "anthropic", "transformers", "python", "baseline"] | str
    """Who answers. `openai` covers any Chat Completions host. Installed packages may add others."""
    id: str = Field(min_length=1)
    """The provider's name for the model; for `transformers`, a Hugging Face name or a folder; for `python`,
    a file of the home or an installed module, and a function in it: `locator:guess`."""
    base_url: str | None = None
    """The host's address. Default: the provider's own."""
    api_key_env: str | None = Field(None, pattern=VARIABLE)
    """The environment variable, or line of `.env`, that holds the key. Default: the provider's usual one."""
    headers_env: dict[str, str] = Field(default_factory=dict)
    """Extra headers, each with the environment variable, or line of `.env`, that holds its value."""
    cloud: Literal["azure", "vertex", "bedrock"] | None = None
    """Reach the model through this cloud, with that cloud's credentials."""
    region: str | None = Field(None, pattern=r"^[a-z][a-z0-9-]*$")
    """The region on Bedrock, which needs one, or on Vertex AI. Default there: `global`."""
    project: str | None = Field(None, pattern=r"^[\w.:-]+$")
    """The Google Cloud project, on Vertex AI."""
    api_version: str | None = Field(None, pattern=r"^[\w.-]+$")
    """A dated version of Azure's API, such as `2025-04-01-preview`. Default: its v1 API."""
    api: Literal["chat", "responses"] = "chat"
    """For `openai`: Chat Completions, or the Responses API. A model that demands the latter gets it."""
    stream: bool = False
    """Have replies streamed, as behind a gateway that drops silent connections."""
    concurrency: int | None = Field(None, ge=1, le=4096)
    """Most requests in flight; for `transformers`, the batch size. Default: 16, 8 for `transformers`, and
    1 for `python`, where each has a process of its own."""
    rpm: float | None = Field(None, gt=0)
    """Requests a minute, across all runs of this model."""
    tpm: float | None = Field(None, gt=0)
    """Tokens a minute, across all runs of this model."""
    vision: bool = True
    """False for a text-only model, which skips datasets that need pictures."""
    params: dict[str, JsonValue] = Field(default_factory=dict)
    """Sent with each request, such as `temperature` or `reasoning_effort`. A change asks again."""
    price: Price | None = None
    """Default: the bundled price list, else unknown."""
    max_tokens: int | None = Field(None, ge=1)
    """The cap on a reply, reasoning included. Default: 8,192, and less with short prompts."""
    max_images: int | None = Field(None, ge=1)
    """Most images in a request; the last ones are dropped. Default: the provider's limit."""
    structured_output: bool = False
    """Have the provider enforce the answer's JSON Schema, where the suite has one."""
    prompts: Literal["full", "short", "clues"] | None = None
    """`short` suits small models. `clues` asks for visible clues and not for reasoning, which some hosts
    refuse to write out. Default: `short` for `transformers`, else `full`."""
    health_check: bool = True
    """Stop a run whose first replies are nearly all refused, empty, unreadable or blind to the picture.
    False lets a model that really is so bad go on, and be ranked."""
    cutoff: date | None = None
    """The last day, or month, of its training data. Photos from before and after it are then compared."""
    timeout_s: float = Field(600, gt=0)
    """How long to wait for one reply."""
    retries: int = Field(5, ge=0)
    """Further tries of a request after a time-out or a server error."""

    @model_validator(mode="before")
    @classmethod
    def _lift_output_cap(cls, given: Any) -> Any:
        if not isinstance(given, dict) or not isinstance(given.get("params"), dict):
            return given
        if given.get("provider") == "python":  # A function's parameters mean what it says they do.
            return given
        params = dict(given["params"])
        caps = [params.pop(name) for name in CAP_NAMES if name in params]
        if len(caps) + (given.get("max_tokens") is not None) > 1:
            raise ValueError("the output cap is set twice; keep only `max_tokens`")
        return {**given, "params": params, **({"max_tokens": caps[0]} if caps else {})}

    @model_validator(mode="after")
    def _has_whole_route(self) -> Self:
        if self.cloud and self.provider not in CLOUDS[self.cloud]:
            raise ValueError(
                f"`cloud: {self.cloud}` needs `provider` to be {' or '.join(CLOUDS[self.cloud])}"
            )
        needed = {"azure": "base_url", "vertex": "project", "bedrock": "region"}.get(self.cloud or "")
        if needed and not getattr(self, needed):
            raise ValueError(f"`cloud: {self.cloud}` needs `{needed}`; set it")
        users = {"region": ("vertex", "bedrock"), "project": ("vertex",), "api_version": ("azure",)}
        for name, clouds in users.items():
            if getattr(self, name) and self.cloud not in clouds:
                raise ValueError(
                    f"`{name}` does nothing here; set `cloud` to {' or '.join(clouds)}, or remove it"
                )
        if self.api != "chat" and self.provider != "openai":
            raise ValueError("`api` is for `provider: openai`; remove it")
        return self

    @field_validator("api_version", mode="before")
    @classmethod
    def _allow_date(cls, version: Any) -> Any:
        return str(version) if isinstance(version, date) else version

    @field_validator("cutoff", mode="before")
    @classmethod
    def _allow_month(cls, given: Any) -> Any:
        if isinstance(given, int | float):
            raise ValueError("give a day or a month, such as 2025-08-31 or 2025-08")
        if month := re.fullmatch(r"([12]\d{3})-(0?[1-9]|1[0-2])", str(given)):
            year, number = map(int, month.groups())
            return date(year, number, calendar.monthrange(year, number)[1])
        return given

    @field_validator("headers_env")
    @classmethod
    def _names_variables(cls, headers: dict[str, str]) -> dict[str, str]:
        for header, variable in headers.items():
            if not re.fullmatch(r"[A-Za-z0-9_-]+", header):
                raise ValueError("a header's name has only letters, digits, '-' and '_'; mend it")
            if not re.fullmatch(VARIABLE, variable):
                raise ValueError(f"give {header} the name of a variable, and put its value in `.env`")
        return headers

    @field_validator("base_url")
    @classmethod
    def _is_plain_address(cls, address: str | None) -> str | None:
        if address is None:
            return None
        parts = urlsplit(address)
        if parts.scheme not in ("http", "https") or not parts.hostname:
            raise ValueError("this is not a web address; start it with http:// or https://")
        if parts.username or parts.query:
            raise ValueError("an address must not hold a key or a query; name the key in `api_key_env`")
        return address.rstrip("/")

    @property
    def prompt_style(self) -> Literal["full", "short", "clues"]:
        return self.prompts or ("short" if self.provider == "transformers" else "full")


class Ablation(Settings):
    """One entry under `ablations`: the dataset's questions, with something changed."""

    prompt: InputPath | None = None
    """A text file to send, as it stands, in place of the prompt."""
    prompt_template: InputPath | None = None
    """The same, with `{{ name }}` filled in from the item's column, and `{{ base_prompt }}` for the prompt
    that it replaces."""
    system_prompt: InputPath | None = None
    """A text file to send as the system role."""
    reasoning_effort: str | None = None
    """Overrides the model's own, such as `low` or `high`."""
    images: Literal["all", "none"] = "all"
    """With `none`, the model gets the words alone."""
    max_side: int | None = Field(default=None, ge=16, le=8000)
    """The longest side of each picture, in pixels."""
    zoom: int = Field(default=0, ge=0, le=9)
    """How many crops of the full-size photo the model may ask for before it answers."""

    @model_validator(mode="after")
    def _agrees_with_itself(self) -> Self:
        if self.prompt and self.prompt_template:
            raise ValueError("set `prompt` or `prompt_template`, and not both")
        if self.images == "none" and (self.max_side or self.zoom):
            raise ValueError("`images: none` sends no picture; drop `max_side` and `zoom`")
        return self


class DatasetSettings(Settings):
    """What every entry under `datasets` has."""

    cannot_vary: ClassVar[Mapping[str, str]] = {}
    """The settings of an ablation that mean nothing in this suite, each with the reason."""

    suite: str
    """The suite that builds and scores it. A preset sets this."""
    preset: str | None = None
    """Ready-made settings; those beside it override them."""
    repeats: int = Field(1, ge=1, le=100)
    """How often each question is asked. Scores average the repeats; answers already bought are the first."""
    ablations: Mapping[str, Ablation] = Field(default_factory=dict)
    """Further variants, by name: lower-case letters, digits, '-' and '_'."""

    @model_validator(mode="after")
    def _has_usable_ablations(self) -> Self:
        for name, ablation in self.ablations.items():
            if not re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,49}", name) or name in self.reserved_variants():
                raise ValueError(
                    f"rename ablation '{name}' with lower-case letters, digits, '-' and '_', "
                    "unlike any method"
                )
            for setting in sorted(ablation.model_fields_set & self.cannot_vary.keys()):
                raise ValueError(f"ablation '{name}': {self.cannot_vary[setting]}; drop `{setting}`")
        return self

    def reserved_variants(self) -> tuple[str, ...]:
        """The names of the suite's own variants, which no ablation may take."""
        return ()

    def other_models(self) -> list[str]:
        """Configured models that this dataset calls on, such as a judge."""
        return []

    def other_datasets(self) -> list[str]:
        """Configured datasets that must be built before this one."""
        return []

    def with_members(self, members: Sequence["DatasetSettings"]) -> Self:
        """These settings, with any defaults that follow from those of `other_datasets`."""
        return self


class Automation(Settings):
    """What Dagster's daemon may do unasked. Everything that spends is off by default."""

    new_models: bool = False
    """Run each configured model, once, on every dataset for which it has no result."""
    retry_incomplete: bool | None = None
    """Each hour, ask again for what a run left unanswered. Default: as `new_models`."""
    max_cost: float | None = Field(default=None, ge=0)
    """USD that automation may spend on one model, in all."""
    batch: bool = False
    """Use the half-price batch API, where a model and its judge have one."""
    patterns: list[str] = Field(default_factory=list)
    """Run the models that newly appear in a provider's list and whose id matches one, such as `gpt-6*`."""
    max_period_cost: float | None = Field(default=None, ge=0)
    """USD that all models found by `patterns` may cost together in one period."""
    price: Price | None = None
    """What a model found by `patterns` is taken to cost when its price is not listed; else it cannot run."""
    period: Literal["day", "week", "month"] = "month"
    """The calendar period, in UTC, of `max_period_cost`."""

    @model_validator(mode="after")
    def _has_ceilings(self) -> Self:
        if (self.new_models or self.retry_incomplete or self.patterns) and self.max_cost is None:
            raise ValueError("this spends money unasked; set `max_cost` to the most for one model")
        if self.patterns and self.max_period_cost is None:
            raise ValueError("`patterns` can match many models; set `max_period_cost` to the most for all")
        return self


class Report(Settings):
    """The HTML report."""

    private: bool = False
    """Leave out pictures, replies, item ids and exact coordinates, also when the report refreshes itself."""


class Cluster(Settings):
    """Runs past one machine. Redis and Postgres are named in the environment, since addresses hold keys."""

    lake: str = Field(pattern=r"^s3://[^/@?\s]+(/[^@?]*)?$")
    """Where the journal and the tables are kept: `s3://bucket/prefix`."""
    s3_endpoint: str | None = Field(None, pattern=r"^https?://[^/@?\s]+/?$")
    """The address of an S3-compatible server. Default: Amazon's."""
    s3_region: str = "us-east-1"
    """The bucket's region."""
    shard_size: int = Field(500, ge=1)
    """The most requests that a worker takes at once."""
