"""Text, YAML and JSON files as people save them."""

import codecs
import json
import re
from pathlib import Path
from typing import Any

import yaml
from pydantic import ValidationError

from placebench.errors import InputError
from placebench.readers.files import AnyFile, DataFile

MAX_DOCUMENT_BYTES = 50_000_000
MAX_DEPTH = 50
MAX_VALUES = 5_000_000


def encoding_of(head: bytes) -> str | None:
    """The encoding that a file's first bytes give away, if any."""
    if head.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if head.startswith(codecs.BOM_UTF8):
        return "utf-8-sig"
    if len(head) >= 4 and head[0] and head[2] and not head[1] and not head[3]:
        return "utf-16-le"
    if len(head) >= 4 and head[1] and head[3] and not head[0] and not head[2]:
        return "utf-16-be"
    return None


def read_text(file: AnyFile, max_bytes: int = MAX_DOCUMENT_BYTES) -> str:
    """A file's text with plain newlines, in its stated encoding, else as UTF-8, UTF-16 or Windows-1252."""
    file = DataFile.of(file)
    path = file.path
    try:
        if path.stat().st_size > max_bytes:
            raise InputError(f"{path} is over the limit of {max_bytes // 10**6:,} MB; split it.")
        data = path.read_bytes()
    except OSError as error:
        raise InputError(f"{path} cannot be read ({error.strerror}); check the path.") from None
    for encoding in [known] if (known := encoding_of(data[:4]) or file.encoding) else ["utf-8", "cp1252"]:
        try:
            return data.decode(encoding).replace("\r\n", "\n").replace("\r", "\n").removesuffix("\x1a")
        except UnicodeDecodeError:
            continue
    raise file.wrong_encoding()


class _Loader(yaml.SafeLoader):
    """YAML without its traps: NO is Norway, 0123 and dates stay text, and a repeated key is an error."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode) and key.value != "<<":
                if key.value in seen:
                    raise yaml.MarkedYAMLError(None, None, f"'{key.value}' is given twice", key.start_mark)
                seen.add(key.value)
                key.tag = "tag:yaml.org,2002:str"
        return super().construct_mapping(node, deep)


_Loader.yaml_implicit_resolvers = {}
for _tag, _pattern in {
    "bool": r"true|True|TRUE|false|False|FALSE",
    "null": r"~|null|Null|NULL|",
    "int": r"[-+]?(0|[1-9][0-9]*)",
    "float": r"[-+]?((0|[1-9][0-9]*)(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]+)?",
    "merge": r"<<",
}.items():
    _Loader.add_implicit_resolver(f"tag:yaml.org,2002:{_tag}", re.compile(f"(?:{_pattern})$"), None)


def read_document(file: AnyFile) -> Any:
    """The value in a YAML or JSON file."""
    text, path = read_text(file), DataFile.of(file).path
    try:
        value = json.loads(text) if path.suffix.lower() == ".json" else yaml.load(_tidy(text), _Loader)
    except json.JSONDecodeError as error:
        raise InputError(f"{path.name}, line {error.lineno}: {error.msg}; mend the JSON there.") from None
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        hint = "indent with spaces, not tabs" if "\\t" in str(error.problem) else "mend the YAML there"
        raise InputError(f"{path.name}, line {line}: {error.problem}; {hint}.") from None
    except RecursionError:
        raise InputError(f"{path.name} nests more than {MAX_DEPTH} levels deep; flatten it.") from None
    except (yaml.YAMLError, ValueError):
        raise InputError(f"{path.name} is not YAML or JSON text; save it as plain UTF-8 text.") from None
    _check_size(value, path)
    return value


def _tidy(text: str) -> str:
    """YAML as it is pasted from a web page: in a fence, with no-break spaces, or with blanks at line ends."""
    text = re.sub(r"(?m)^[ \xa0-]+|:\xa0", lambda spaces: spaces[0].replace("\xa0", " "), text)
    return "\n".join("" if line.startswith("```") else line.rstrip(" \t") for line in text.split("\n"))


def _check_size(value: Any, path: Path) -> None:
    """Aliases can make a small file endless, so count values and not bytes."""
    level, count = [value], 0
    for _ in range(MAX_DEPTH):
        holders = [held for held in level if isinstance(held, dict | list)]
        count += sum(map(len, holders))
        if count > MAX_VALUES:
            raise InputError(f"{path.name} holds over {MAX_VALUES:,} values; split it.")
        level = [child for held in holders for child in (held.values() if isinstance(held, dict) else held)]
        if not level:
            return
    raise InputError(f"{path.name} nests more than {MAX_DEPTH} levels deep; flatten it.")


def explain(error: ValidationError, *where: str) -> str:
    """The first problem and its place. It never repeats the value, which may be a misplaced key."""
    first = error.errors(include_input=False)[0]
    place = ".".join(str(part) for part in (*where, *first["loc"]))
    message = {
        "missing": "this is missing; add it",
        "model_type": "this should be a block of `name: value` settings",
        "dict_type": "this should be a block of `name: value` settings",
    }.get(first["type"], first["msg"].removeprefix("Value error, ").replace("Input should", "this should"))
    return (f"{place}: " if place else "") + message + ("" if message.endswith((".", "?")) else ".")
