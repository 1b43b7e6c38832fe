"""The settings of an elicitation dataset."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, ClassVar, Self, get_args

from pydantic import Field, field_validator, model_validator

from placebench.config.settings import DatasetSettings, Encoding, InputPath
from placebench.readers.files import DataFile
from placebench.suites.elicitation.vocabulary import Prompting

DATA = Path(__file__).parent / "data"
PRESET = "geofit-open"
CAVEAT = (
    "These requests and their truth are model-written, and no person has validated them. "
    "Scores do not compare with the GeoFitBench-LLM paper's table."
)


class ElicitationSettings(DatasetSettings):
    """A set of requests. Each way of prompting but `minimal` is a variant, such as `requests.few-shot`."""

    cannot_vary: ClassVar[Mapping[str, str]] = dict.fromkeys(
        ("images", "max_side", "zoom"), "a request has no picture"
    )

    path: InputPath | None = None
    """Your own requests, as YAML or JSON."""
    encoding: Encoding | None = None
    """Their text encoding, such as `cp932` or `gbk`. Default: UTF-8, UTF-16 or Windows-1252."""
    only: list[str] = Field(default_factory=list)
    """The ids of the requests to keep. Default: all."""
    prompting: list[Prompting] = Field(default=["minimal"], min_length=1)
    """Any of `minimal`, `few-shot`, `decomposition` and `chain-of-thought`."""
    judge: str | None = None
    """The configured model whose verdicts give `paper` scores and ranks. Default: the rule judge ranks."""

    @field_validator("only", "prompting", mode="before")
    @classmethod
    def _allow_one(cls, given: Any) -> Any:
        return [given] if isinstance(given, str | int) else given

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if (self.path is None) == (self.preset is None):
            raise ValueError(f"set either `path` to a file of requests or `preset: {PRESET}`, and not both")
        return self

    @property
    def file(self) -> DataFile:
        if not self.path:
            return DataFile(DATA / f"{PRESET}.yaml")
        return DataFile(
            self.path, encoding=self.encoding, settings={"encoding": "`encoding`"}, place="beside `path`"
        )

    @property
    def caveat(self) -> str | None:
        return None if self.path else CAVEAT

    def reserved_variants(self) -> tuple[str, ...]:
        return get_args(Prompting)

    def other_models(self) -> list[str]:
        return [self.judge] if self.judge else []
