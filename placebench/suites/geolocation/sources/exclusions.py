"""The list of photos that a person has decided to leave out."""

import re

from placebench.readers.files import AnyFile, DataFile
from placebench.readers.tables import read_table
from placebench.readers.yaml_io import read_text

_ID = ("id", "item_id", "image_id", "uuid", "gmap_id", "file")
_UNSTATED = "on the exclusion list"


def read_exclusions(file: AnyFile) -> dict[str, str]:
    """Each entry's reason, by `key_of` its id."""
    if DataFile.of(file).path.suffix.lower() == ".txt":
        lines = (line.partition("#") for line in read_text(file).splitlines())
        entries = [(name, reason) for name, _, reason in lines if name.strip().lower() not in _ID]
    else:
        rows = read_table(file, {"id": _ID}, optional={"reason": "reason"}).frame
        entries = list(rows.reindex(columns=["id", "reason"]).fillna("").itertuples(index=False))
    return {key: reason.strip() or _UNSTATED for name, reason in entries if (key := key_of(name))}


def key_of(name: str) -> str:
    """People list ids, or the files that they looked at."""
    file = re.split(r"[/\\]", name.strip(" \t\xa0\ufeff\x1a\"'"))[-1]
    return re.sub(r"(\.(jpe?g|png|webp|heic))+$", "", file.lower()).replace(":", "_")
