"""A user's file, with what they said about how to read it."""

import codecs
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from placebench.errors import InputError


@dataclass(frozen=True)
class DataFile:
    path: Path
    sheet: str | None = None
    encoding: str | None = None
    layer: str | None = None
    settings: Mapping[str, str] = field(default_factory=dict, compare=False)
    """The settings that exist where the file was named, each as a message calls it."""
    place: str = ""
    """Where they go, such as "on the indicator"."""

    @classmethod
    def of(cls, file: "AnyFile") -> "DataFile":
        return file if isinstance(file, DataFile) else cls(file)

    @property
    def name(self) -> str:
        return self.path.name

    def remedy(self, setting: str, value: str, otherwise: str) -> str:
        """Names a setting only where the user can give it."""
        if setting not in self.settings:
            return otherwise
        return f"{self.place}, set {self.settings[setting]} to {value}".removeprefix(", ")

    def wrong_encoding(self) -> InputError:
        cause = f"is not in {self.encoding}" if self.encoding else "is not text in one known encoding"
        remedy = self.remedy("encoding", "its own, such as cp932 or gbk", "save it as UTF-8")
        return InputError(f"{self.name} {cause}; {remedy}.")


AnyFile = Path | DataFile


def known_encoding(name: str) -> str:
    """Python's name for it. A number is a code page, as in a .cpg file."""
    name = f"cp{name}" if name.isdigit() else name
    try:
        "a".encode(name)
    except (LookupError, ValueError):
        raise ValueError("this is no known text encoding; use one such as utf-8, cp932 or gbk") from None
    name = codecs.lookup(name).name
    # Files said to be in these standards are mostly in Windows's larger versions of them.
    return {"shift_jis": "cp932", "gb2312": "gb18030", "gbk": "gb18030", "euc_kr": "cp949"}.get(name, name)
