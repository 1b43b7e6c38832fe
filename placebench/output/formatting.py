"""Values for people to read. Text from users and models stays text, in a terminal or a spreadsheet."""

import math
import re
from collections.abc import Iterable, Mapping
from itertools import chain, count

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_MARKDOWN = re.compile(r"[\\`*\[\]<>&|~$]|(?<![^\W_])_|_(?![^\W_])|:(?=//)")
_LATEX = str.maketrans(
    {mark: f"\\{mark}" for mark in "#$%&_{}"}
    | {mark: f"{{{mark}}}" for mark in "[]*"}  # After a line break, they would be its options.
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
)
_NUMBER = re.compile(r"[-+]?[\d.,]+(e[-+]?\d+)?", re.IGNORECASE)


def for_terminal(text: str) -> str:
    """Escape sequences are spelled out, so that a reply cannot redraw the screen."""
    return _CONTROLS.sub(lambda control: ascii(control[0])[1:-1], text.replace("\r\n", "\n"))


def for_spreadsheet(text: str) -> str:
    """A leading apostrophe stops a cell from running as a formula."""
    is_formula = text.lstrip().startswith(("=", "+", "-", "@")) and not _NUMBER.fullmatch(text)
    return f"'{text}" if is_formula else text


def figure(value: float | None) -> str:
    """A number with as many digits as a reader can use."""
    if value is None or math.isnan(value):
        return ""
    size = abs(value)
    if size >= 1e12:
        return f"{value:.2e}"
    decimals = 3 - sum(size >= step for step in (1, 10, 100))
    return f"{round(value, decimals) or 0:,.{decimals}f}"


def interval(low: float | None, high: float | None) -> str:
    return f"{figure(low)} to {figure(high)}" if figure(low) and figure(high) else ""


def value_with_interval(value: float | None, low: float | None, high: float | None) -> str:
    return figure(value) + (f" ({span})" if (span := interval(low, high)) else "")


def place_with_range(place: float | None, rank: float | None, worst_rank: float | None) -> str:
    """Such as `2 (1 to 4)`: the position by score, and those that the tests cannot rule out."""
    if not (place and rank and worst_rank) or math.isnan(place):
        return ""
    best, worst = min(rank, place), max(worst_rank, place)
    return f"{place:.0f}" + (f" ({best:.0f} to {worst:.0f})" if best < worst else "")


def board_caveat(by_model: Mapping[str, str | None]) -> str:
    """What holds for every result, then what holds for one, such as that it was trained on the data."""
    sentences = {model: re.split(r"(?<=\.) ", caveat or "") for model, caveat in by_model.items()}
    first = next(iter(sentences.values()), [])
    shared = [own for own in first if all(own in others for others in sentences.values())]
    rest = {model: " ".join(s for s in own if s not in shared) for model, own in sentences.items()}
    return " ".join([*shared, *(f"{model}: {own}" for model, own in rest.items() if own)]).strip()


def money(usd: float | None) -> str:
    if usd is None or math.isnan(usd):
        return "unknown"
    decimals = 2 if usd >= 1 or usd <= 0 else min(8, 2 - math.floor(math.log10(usd)))
    return f"${usd:,.{decimals}f}"


def cell(value: object, most_chars: int | None = None) -> str:
    """Any value, on one line."""
    if isinstance(value, float):
        return "" if math.isnan(value) else f"{value:.6g}" if abs(value) < 1000 else f"{value:.2f}"
    text = (
        "" if value is None else for_terminal(" ".join(str(value)[: most_chars and 10 * most_chars].split()))
    )
    return text if most_chars is None or len(text) <= most_chars else text[: most_chars - 1] + "…"


def distinct_name(name: str, taken: set[str]) -> str:
    """Numbered if it is taken in any case, as file systems and SQLite see it. It is then added to `taken`."""
    names = chain([name], (f"{name}_{number}" for number in count(2)))
    free = next(own for own in names if own.casefold() not in taken)
    taken.add(free.casefold())
    return free


def markdown_table(
    columns: Iterable[str], rows: Iterable[Iterable[object]], most_chars: int | None = None
) -> str:
    """Marks are escaped, so that a reply cannot become a link, a picture or HTML."""

    def line(values: Iterable[object]) -> str:
        return f"| {' | '.join(_MARKDOWN.sub(_escaped, cell(value, most_chars)) for value in values)} |\n"

    names = list(columns)
    return line(names) + "| --- " * len(names) + "|\n" + "".join(map(line, rows))


def _escaped(mark: re.Match[str]) -> str:
    return {"<": "&lt;", ">": "&gt;", "&": "&amp;"}.get(mark[0], f"\\{mark[0]}")


def latex_text(value: object) -> str:
    return cell(value).translate(_LATEX)


def latex_table(columns: Iterable[str], rows: Iterable[Iterable[object]]) -> str:
    """A `tabular` that needs no package. Every special character is escaped, so a reply runs no command."""

    def line(values: Iterable[object]) -> str:
        return " & ".join(latex_text(value) for value in values) + " \\\\\n"

    names = list(columns)
    head = f"\\begin{{tabular}}{{{'l' * len(names)}}}\n"
    return "\\hline\n".join([head, line(names), "".join(map(line, rows)), "\\end{tabular}\n"])
