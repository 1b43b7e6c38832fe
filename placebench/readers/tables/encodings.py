"""Which encoding a text table was saved in."""

import codecs
import re
from typing import IO

from charset_normalizer import from_bytes

from placebench.readers.files import DataFile
from placebench.readers.yaml_io import encoding_of

_CHUNK_BYTES = 1 << 20
_LATIN = ("cp1252", "cp1250", "mac_roman", "cp850")
_OTHER_SCRIPTS = ["cp1251", "cp1253", "cp1255", "cp1256", "cp874", "cp932", "cp949", "cp950", "gb18030"]
_WORD_MARKS = "‘’´“”„«»–—…°²³·\xa0€"

# Rows pasted from a Windows file into a UTF-8 one keep their own encoding.
STRAY_BYTES = "placebench.cp1252"


def _as_cp1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error(STRAY_BYTES, _as_cp1252)


def detect_encoding(file: IO[bytes]) -> str:
    if known := encoding_of(file.read(4)):
        return known
    file.seek(0)
    has_utf8_letters = False
    while chunk := file.read(_CHUNK_BYTES) + file.readline():
        try:
            has_utf8_letters |= not chunk.decode().isascii()
        except UnicodeDecodeError:
            text = chunk.decode(errors="replace")
            stray = text.count("\ufffd")
            if has_utf8_letters or len(re.findall(r"[^\x00-\x7f]", text)) >= 2 * stray:
                return "utf-8"
            return _code_page(b"\n".join([line for line in chunk.splitlines() if not line.isascii()][:2000]))
    return "utf-8"


def guess_notice(file: DataFile, encoding: str) -> str | None:
    """A warning, unless the encoding was stated or is a usual one."""
    if file.encoding or encoding.startswith(("utf", "cp1252")):
        return None
    remedy = file.remedy("encoding", "its own", "save it as UTF-8")
    return f"{file.name} is not UTF-8 and was read as {encoding}; {remedy} to be sure."


def _code_page(sample: bytes) -> str:
    """Latin scripts have accents among plain letters; other scripts come as runs of high bytes."""
    runs = [len(run) for run in re.findall(rb"[\x80-\xff]+", sample)]
    in_long_runs = sum(length for length in runs if length >= 4) > sum(runs) / 3
    if in_long_runs and (best := from_bytes(sample, cp_isolation=_OTHER_SCRIPTS).best()):
        return best.encoding
    return min(_LATIN, key=lambda encoding: _oddities(sample.decode(encoding, "replace")))


def _oddities(text: str) -> int:
    """Count what a wrong code page makes of words: symbols inside them, and capitals after small letters."""
    count = text.count("\ufffd")
    for before, letter, after in re.findall(r"(?s)(?<=(.))([^\x00-\x7f])(?=(.))", f" {text} "):
        if letter.isalpha():
            count += letter.isupper() and before.islower()
        elif before.isalpha() and after.isalpha():
            count += letter not in "’´–—·\xa0"
        else:
            count += letter not in _WORD_MARKS and (before.isalpha() or after.isalpha())
    return count
