"""Finds the quantities in a text, however they are written."""

import re
import unicodedata
from dataclasses import dataclass

_SCALES = {
    **dict.fromkeys(("k", "thousand"), 1e3),
    **dict.fromkeys(("m", "mn", "mm", "mil", "million"), 1e6),
    **dict.fromkeys(("b", "bn", "billion"), 1e9),
    **dict.fromkeys(("tn", "trillion"), 1e12),
    **{"hundred": 1e2, "lakh": 1e5, "crore": 1e7, "万": 1e4, "亿": 1e8},
}
_ONES = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS = {word: n for n, word in enumerate(_ONES.split())} | {
    word: 10 * n for n, word in enumerate(_TENS.split(), 2)
}
_SPELLED = re.compile(rf"(?i)\b({'|'.join(_WORDS)})(?:[- ]({'|'.join(_ONES.split()[1:10])}))?\b")

CURRENCY = r"[$£€¥₹元]|(?<![a-z])(?:usd|gbp|eur|cny|rmb|jpy|inr|yuan|(?:dollar|pound|euro)s?)(?![a-z])"
_QUANTITY = re.compile(
    rf"""(?ix)
    (?P<sign>(?<![\w%)])-)?
    (?:(?P<currency>(?:\b[a-z]{{1,2}})?(?:{CURRENCY}))\ ?(?P<inner_sign>-)?|(?<![a-z\d_^.]))
    (?P<digits>\d{{1,3}}(?:[ ']\d{{3}}(?!\d))+(?:[.,]\d+)?|\d+(?:[.,]\d+)*|\.\d+)
    (?:(?:e|\ ?[x×*]\ ?10\ ?\^\ ?)(?P<exponent>[-+]?\d{{1,3}}))?
    (?:(?P<gap>\ ?)(?P<scale>{"|".join(sorted(_SCALES, key=len, reverse=True))})s?(?![a-z\d]))?
    (?:\ ?(?P<suffix>%|per\ ?cent\b|{CURRENCY}))?
    """
)


@dataclass(frozen=True)
class Quantity:
    value: float
    start: int
    end: int
    is_percent: bool
    currency: str
    """As written; empty for none."""
    is_plain_integer: bool


def plain(text: str) -> str:
    """The text without LaTeX, Markdown emphasis or typographic forms of digits and signs."""
    text = re.sub("⁻?[⁰¹²³⁴-⁹]+", r"^\g<0>", text)
    text = re.sub("[−‐‑‒–]", "-", unicodedata.normalize("NFKC", text)).replace("’", "'")
    if "\\" in text or "{" in text:
        text = re.sub(r"\\(?:text\w*|math\w+)\{([^{}]*)\}", r" \1 ", text)
        text = re.sub(r"\{([,.])\}|(?<=\^)\{([-+]?\d+)\}|\\([%$])", lambda m: "".join(m.groups("")), text)
        text = text.replace(r"\times", "×").replace(r"\pounds", "£").replace(r"\pm", "±")
        text = re.sub(r"\\[,;!()\[\] ]", " ", text)
    return re.sub(r"[ \t]+", " ", re.sub(r"\*\*|__|`", "", text))


def spell_in_digits(text: str) -> str:
    return _SPELLED.sub(lambda m: str(sum(_WORDS[word.lower()] for word in m.groups() if word)), text)


def quantities(text: str, *, m_is_metres: bool = False) -> list[Quantity]:
    """Every number in a `plain` text, with its sign and scale applied."""
    found = []
    for match in _QUANTITY.finditer(text):
        digits = _as_python(match["digits"])
        if digits is None:
            continue
        is_percent = (match["suffix"] or "").lower().startswith(("%", "per"))
        currency = "" if is_percent else match["currency"] or match["suffix"] or ""
        scale = (match["scale"] or "").lower()
        if scale in ("m", "mm") and not currency and (m_is_metres or match["gap"] + match["scale"] == " m"):
            scale = ""
        # In decimal, since 1.1 * 1e6 is not 1,100,000 in binary.
        power = int(match["exponent"] or 0) + len(f"{_SCALES.get(scale, 1):.0f}") - 1
        sign = "-" if match["sign"] or match["inner_sign"] else ""
        value = float(f"{sign}{digits}e{power}")
        found.append(Quantity(value, *match.span(), is_percent, currency, match[0].isdigit()))
    return found


def _as_python(digits: str) -> str | None:
    """Digits without grouping and with a decimal point; None for such things as versions and lists."""
    digits = re.sub("[ ']", "", digits)
    if re.fullmatch(r"\d*\.?\d+", digits):
        return digits
    if re.fullmatch(r"[1-9]\d{0,2}(,\d\d)*(,\d{3})+(\.\d+)?", digits):
        return digits.replace(",", "")
    if re.fullmatch(r"\d+,\d+|[1-9]\d{0,2}(\.\d{3})+(,\d+)?", digits):
        return digits.replace(".", "").replace(",", ".")
    return None
