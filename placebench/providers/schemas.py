"""Rewrites a JSON Schema into the subset that providers can enforce."""

from collections.abc import Mapping
from typing import Any

BOUNDS = {"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "default"}
BOUNDS |= {"minLength", "maxLength", "minItems", "maxItems", "uniqueItems"}


def strict(schema: Mapping[str, Any]) -> dict[str, Any]:
    """Every property required, no others allowed, and no bounds: the suites' parsers check those."""
    result = {name: value for name, value in schema.items() if name not in BOUNDS}
    for name in result.keys() & {"properties", "$defs", "definitions"}:
        result[name] = {key: strict(value) for key, value in result[name].items()}
    for name in result.keys() & {"anyOf", "oneOf", "allOf", "prefixItems"}:
        result[name] = [strict(value) for value in result[name]]
    if isinstance(result.get("items"), Mapping):
        result["items"] = strict(result["items"])
    if "properties" in result:
        result |= {"required": list(result["properties"]), "additionalProperties": False}
    return result
