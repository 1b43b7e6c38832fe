"""Requests and their truth, and the files that hold them."""

import datetime
import json
import re
from collections import Counter
from typing import Annotated, Any, Literal, Self

import pandas as pd
from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
    ValidationError,
    ValidationInfo,
    field_validator,
    model_validator,
)

from placebench.errors import InputError, listing, suggest
from placebench.readers.files import AnyFile, DataFile
from placebench.readers.yaml_io import read_document
from placebench.suites.elicitation.answers import Answered, in_order, placeholder, squeeze
from placebench.suites.elicitation.periods import settle
from placebench.suites.elicitation.vocabulary import (
    ATTRIBUTES,
    CHOICES,
    DIMENSIONS,
    FIELDS,
    OTHER,
    PLACEHOLDERS,
    UNCONSTRAINED,
    Criterion,
    Difficulty,
)

MAX_ITEMS = 20_000


def _listed(given: Any) -> Any:
    return given if isinstance(given, list) else [] if given is None else [given]


def _accepted(given: Any) -> Any:
    values = [(placeholder(value) or value) if isinstance(value, str) else value for value in _listed(given)]
    if len(values) > 1 and any(value in PLACEHOLDERS for value in values):
        raise ValueError("a placeholder cannot be one of several values; give it alone, or drop it")
    return values or [UNCONSTRAINED]


Text = Annotated[str, StringConstraints(min_length=1, max_length=500)]
Texts = Annotated[list[Text], Field(max_length=100)]
Accepted = Annotated[Texts, BeforeValidator(_accepted, json_schema_input_type=Text | int | Texts | None)]
"""Any one of these values is right."""


class _Block(BaseModel):
    model_config = ConfigDict(
        extra="forbid", use_attribute_docstrings=True, coerce_numbers_to_str=True, str_strip_whitespace=True
    )

    @model_validator(mode="before")
    @classmethod
    def _name_unknown_fields(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        for name in given:
            if name not in cls.model_fields:
                raise ValueError(f"unknown field '{name}'; {suggest(name, cls.model_fields)}")
        return {
            name: value.replace("\xa0", " ") if isinstance(value, str) else value
            for name, value in given.items()
            if value is not None
        }


def _attribute(name: str) -> Any:
    choices = f": {', '.join(CHOICES[name])}" if name in CHOICES else ""
    return Field([UNCONSTRAINED], description=f"{FIELDS[name]}{choices}. A list gives alternatives.")


class Resource(_Block):
    """One input that a request needs. An attribute may also be `unconstrained` or `not_applicable`."""

    name: Text = Field(description=f"{FIELDS['name']}.")
    synonyms: Annotated[Texts, BeforeValidator(_listed, json_schema_input_type=Text | Texts)] = []
    """Other names that count as this resource."""
    optional: bool = False
    """Reasonable but not needed: listing it counts neither for nor against an answer."""
    role: Text = Field(UNCONSTRAINED, description=f"{FIELDS['role']}.")
    theme: Accepted = _attribute("theme")
    area_of_interest: Accepted = _attribute("area_of_interest")
    time_coverage: Accepted = _attribute("time_coverage")
    data_type: Accepted = _attribute("data_type")
    other_attributes_include: Annotated[
        list[Accepted],
        Field(max_length=100),
        BeforeValidator(_listed, json_schema_input_type=Text | list[Accepted]),
    ] = Field([], description=f"{FIELDS[OTHER]}. All are needed; an inner list gives alternatives.")
    spatial_resolution_or_scale: Accepted = _attribute("spatial_resolution_or_scale")
    temporal_resolution: Accepted = _attribute("temporal_resolution")
    sensor_or_spectrum_or_bands: Accepted = _attribute("sensor_or_spectrum_or_bands")
    spatial_reference: Accepted = _attribute("spatial_reference")
    format: Accepted = _attribute("format")

    @field_validator("name")
    @classmethod
    def _is_a_name(cls, name: str) -> str:
        if placeholder(name):
            raise ValueError("a placeholder is no name; say what the data shows")
        return name

    @field_validator("theme", "data_type")
    @classmethod
    def _is_a_choice(cls, values: list[str], info: ValidationInfo) -> list[str]:
        choices = (*CHOICES[str(info.field_name)], *PLACEHOLDERS)
        spelling = {squeeze(choice): choice for choice in choices}
        for value in values:
            if squeeze(value) not in spelling:
                raise ValueError(f"'{value}' is not a choice; choose from {listing(choices, most=30)}")
        return [spelling[squeeze(value)] for value in values]

    @field_validator("time_coverage")
    @classmethod
    def _resolve_dates(cls, values: list[str], info: ValidationInfo) -> list[str]:
        return [settle(value, (info.context or {}).get("date")) for value in values]

    def needs(self, attribute: str) -> list[list[str]]:
        """What an attribute must say: one of the values from each list. Empty if it is not constrained."""
        lists = self.other_attributes_include if attribute == OTHER else [getattr(self, attribute)]
        return [values for values in lists if values[0] not in PLACEHOLDERS]

    def expected(self, attribute: str) -> str:
        return " AND ".join(" | ".join(values) for values in self.needs(attribute))

    @property
    def constrained(self) -> list[str]:
        """The attributes that AA scores."""
        return [] if self.optional else [attribute for attribute in ATTRIBUTES if self.needs(attribute)]

    def as_answer(self) -> Answered:
        """A right answer, made of each field's first accepted value."""
        first = {name: getattr(self, name)[0] for name in ATTRIBUTES if name != OTHER}
        first["time_coverage"] = first["time_coverage"].removeprefix("within ")
        first[OTHER] = "; ".join(values[0] for values in self.needs(OTHER)) or UNCONSTRAINED
        return {"name": self.name, "role": self.role} | {name: first[name] for name in ATTRIBUTES}


class Item(_Block):
    """One request, with the data that it needs."""

    id: Text
    """Unique within the file."""
    request: Annotated[str, StringConstraints(min_length=1, max_length=50_000)]
    """What the model is asked."""
    criterion: Criterion | None = None
    """The reasoning that it tests."""
    difficulty: Difficulty | None = None
    """D1 names its data, D2 implies it, and D3 needs knowledge of the domain."""
    date: datetime.date | None = None
    """The day on which it is asked. The model is told, and relative dates resolve against it."""
    continent: Text | None = None
    """Where it is set."""
    domain: Text | None = None
    """The field of work that it comes from."""
    rationale: Annotated[str, StringConstraints(max_length=50_000)] | None = None
    """Why the truth is what it is. No model sees it."""
    resources: list[Resource] = Field(min_length=1, max_length=100)
    """The truth. At least one must be required."""

    @field_validator("criterion", "difficulty", mode="before")
    @classmethod
    def _ignore_case(cls, given: Any) -> Any:
        return (given.strip().upper() or None) if isinstance(given, str) else given

    @field_validator("date", mode="before")
    @classmethod
    def _is_a_day(cls, given: Any) -> datetime.date:
        try:
            if found := re.match(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?!\d)", str(given).strip()):
                return datetime.date(*map(int, found.groups()))
        except ValueError:
            pass
        raise ValueError("this is not a day with its year first; write it as in 2026-03-31")

    @field_validator("resources", mode="before")
    @classmethod
    def _share_date(cls, given: Any, info: ValidationInfo) -> Any:
        if info.context is not None:
            info.context["date"] = info.data.get("date")
        return given

    @model_validator(mode="after")
    def _can_be_answered(self) -> Self:
        if not self.required:
            raise ValueError("every one of its `resources` is optional; make at least one required")
        answers = [resource.as_answer() for resource in self.resources]
        if twice := next((answer for answer in answers if answers.count(answer) > 1), None):
            raise ValueError(f"`resources` lists '{twice['name']}' twice with the same fields; drop one")
        return self

    @property
    def required(self) -> list[Resource]:
        return [resource for resource in self.resources if not resource.optional]

    def fixed_order(self) -> list[int]:
        """The resources' places in an order that does not depend on how the file lists them."""
        return sorted(range(len(self.resources)), key=lambda at: self.resources[at].model_dump_json())

    def true_answer(self) -> list[Answered]:
        return in_order(resource.as_answer() for resource in self.required)


class RequestFile(_Block):
    """A set of requests for Placebench's elicitation suite."""

    version: Literal[1] = 1
    """The format of this file."""
    items: list[Item]
    """The requests."""


def read_items(file: AnyFile) -> list[Item]:
    document, path = read_document(file), DataFile.of(file).path
    if isinstance(document, dict):
        if document.get("version", 1) not in (1, "1"):
            raise InputError(f"{path.name} is not in version 1 of the format; upgrade Placebench.")
        document = document.get("items")
    if not isinstance(document, list) or not document:
        raise InputError(f"{path.name} holds no requests; list them under `items`.")
    if len(document) > MAX_ITEMS:
        raise InputError(f"{path.name} holds over {MAX_ITEMS:,} requests; split it.")
    items = []
    for number, given in enumerate(document, 1):
        try:
            items.append(Item.model_validate(given, context={}))
        except ValidationError as error:
            raise InputError(f"{path.name}: {_explain(error, given, number)}") from None
    if repeated := [name for name, count in Counter(item.id for item in items).items() if count > 1]:
        raise InputError(f"{path.name}: several items have the `id` {listing(repeated)}; give each its own.")
    return items


def _explain(error: ValidationError, given: Any, number: int) -> str:
    """The first problem, with the item, the resource and the field."""
    first = error.errors()[0]
    steps, place = list(first["loc"]), [f"item {_label(given, 'id', number)}"]
    if len(steps) > 1 and steps[0] == "resources":
        place.append(f"resource {_label(given['resources'][steps[1]], 'name', int(steps[1]) + 1)}")
        steps = steps[2:]
    message = {
        "missing": "this is missing; add it",
        "model_type": "this should be a block of `field: value` lines",
        "string_type": "this should be text; put it in quotes",
        "string_too_short": "this is empty; fill it in",
        "too_short": "this is empty; add an entry",
    }.get(first["type"], first["msg"].removeprefix("Value error, ").replace("Input should", "this should"))
    place += [f"field `{step}`" for step in steps[:1]]
    return f"{', '.join(place)}: {message}" + ("" if message.endswith((".", "?")) else ".")


def _label(block: Any, key: str, number: int) -> str:
    name = block.get(key) if isinstance(block, dict) else None
    return f"'{str(name)[:80]}'" if name not in (None, "") else str(number)


def to_rows(items: list[Item]) -> pd.DataFrame:
    return pd.DataFrame(
        {
            **item.model_dump(mode="json", exclude={"id", "resources"}),
            "item_id": item.id,
            "dimension": item.criterion and DIMENSIONS[item.criterion[0]],
            "resources": json.dumps(
                [resource.model_dump(exclude_defaults=True) for resource in item.resources],
                ensure_ascii=False,
            ),
        }
        for item in items
    )


def from_rows(rows: pd.DataFrame) -> list[Item]:
    return [
        Item.model_validate(
            {name: value for name, value in row.items() if name in Item.model_fields and pd.notna(value)}
            | {"id": row["item_id"], "resources": json.loads(row["resources"])},
            context={},
        )
        for row in rows.to_dict("records")
    ]
