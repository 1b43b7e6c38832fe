"""Sets a table for a paper, with booktabs and graphicx.

Long names wrap, columns that do not fit continue below, and rows that do not fit in a further float. Those
splits rest on estimated sizes; TeX itself then shrinks whatever is still wider than the line.
"""

import math
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, product
from string import ascii_lowercase

from placebench.output.formatting import latex_text

PREAMBLE = "% Needs \\usepackage{booktabs,graphicx}\n"

# In points, for `\small` in a 10-point document.
_LETTER, _LINE, _GAP = 4.6, 11, 8
_NAME_WIDTH, _LABEL_WIDTH = 153, 52
_USUAL_LINE_WIDTH, _MOST_WIDTH, _MOST_HEIGHT = 400, 550, 440
_MARKS = ["".join(own) for size in (1, 2, 3) for own in product(ascii_lowercase, repeat=size)]
_SIGNS = {
    "−": "$-$",
    "$": r"$\$$",
    "²": r"\textsuperscript{2}",
    "ß": r"\ss{}",
    "ø": r"\o{}",
    "£": r"\pounds{}",
}
_ACCENTS = set("\u0300\u0301\u0302\u0303\u0308\u030a\u030c\u0327")


@dataclass(frozen=True)
class Cell:
    text: str = "–"
    notes: Sequence[str] = ()
    interval: str = ""
    is_bold: bool = False
    group: str = ""
    """For a heading or a row's name: what stands above it and its neighbours."""


Row = Sequence[Cell]
"""Its name, then its values."""


@dataclass(frozen=True)
class Sheet:
    label: str
    caption: str
    headings: Row
    rows: Sequence[Row]
    remarks: Sequence[str] = ()


@dataclass
class _Block:
    """One `tabular`."""

    headings: Row
    rows: Sequence[Row]
    notes: list[str] = field(init=False)

    def __post_init__(self) -> None:
        cells = (cell for row in (self.headings, *self.rows) for cell in row)
        self.notes = list(dict.fromkeys(note for cell in cells for note in cell.notes))

    @property
    def width(self) -> float:
        return sum(_column_widths(self.headings, self.rows))

    @property
    def height(self) -> float:
        lines = max(len(_lines(cell.text)) for cell in self.headings) + 2.5
        lines += 1.5 * len({row[0].group for row in self.rows})
        for row in self.rows:
            lines += max(max(_name_lines(cell.text), 1 + bool(cell.interval)) for cell in row)
        return lines * _LINE * min(1, _USUAL_LINE_WIDTH / self.width)


def floats(sheet: Sheet) -> list[str]:
    """One `table` environment, or several with one number."""
    pages: list[list[_Block]] = []
    for block in _blocks(sheet):
        if pages and _fits([*pages[-1], block], sheet):
            pages[-1].append(block)
        else:
            pages.append([block])
    marks = dict(zip(_Block(sheet.headings, sheet.rows).notes, _MARKS, strict=False))
    label = re.sub(r"[^A-Za-z0-9_.:-]", "-", sheet.label)
    first = f"\\caption{{{_text(sheet.caption)}}}\n\\label{{{label}}}"
    later = "\\addtocounter{table}{-1}\n\\caption[]{Continued.}"
    return [_float(later if at else first, page, marks, sheet.remarks) for at, page in enumerate(pages)]


def _blocks(sheet: Sheet) -> Iterator[_Block]:
    for columns in _split_columns(sheet):
        headings, *rows = ([row[0], *(row[at] for at in columns)] for row in (sheet.headings, *sheet.rows))
        for count in range(1, len(rows) + 1):
            blocks = [_Block(headings, rows[own.start : own.stop]) for own in _parts(range(len(rows)), count)]
            if all(_fits([block], sheet) for block in blocks):
                break
        yield from blocks


def _split_columns(sheet: Sheet) -> list[list[int]]:
    """Into as few parts as fit. A small group stays whole."""
    widths, units = _column_widths(sheet.headings, sheet.rows), []
    for group, own in groupby(range(1, len(widths)), lambda at: sheet.headings[at].group):
        members = list(own)
        units += [members] if group and len(members) <= 3 else [[at] for at in members]
    for count in range(1, len(units) + 1):
        parts = [[at for unit in own for at in units[unit]] for own in _parts(range(len(units)), count)]
        if all(widths[0] + sum(widths[at] for at in part) <= _MOST_WIDTH for part in parts):
            break
    return parts


def _parts(whole: range, count: int) -> list[range]:
    size = math.ceil(len(whole) / count)
    return [whole[start : start + size] for start in range(0, len(whole), size)]


def _fits(blocks: Sequence[_Block], sheet: Sheet) -> bool:
    notes = {*sheet.remarks, *(note for block in blocks for note in block.notes)}
    below = 9.5 * math.ceil(sum(len(note) + 5 for note in notes) / 80)
    return sum(block.height for block in blocks) + below <= _MOST_HEIGHT


def _column_widths(headings: Row, rows: Sequence[Row]) -> list[float]:
    def width(cell: Cell) -> float:
        return max(min(_width(cell.text), _NAME_WIDTH) + 4 * len(cell.notes), 0.75 * _width(cell.interval))

    return [
        _GAP + max(*map(_width, _lines(heading.text)), *map(width, cells))
        for heading, *cells in zip(headings, *rows, strict=True)
    ]


def _width(text: str) -> float:
    widths = (
        0.6 if own in ".,-() il" else 1.7 if own in "mwMW−" else 1.4 if own.isupper() else 1 for own in text
    )
    return _LETTER * sum(widths)


def _name_lines(text: str) -> int:
    return 1 if _width(text) <= _NAME_WIDTH else len(_lines(text, _NAME_WIDTH - _LETTER))


def _lines(text: str, width: float = _LABEL_WIDTH) -> list[str]:
    lines: list[str] = []
    for word in re.findall(r"(?:[^\s-]{1,18}-?|-)\s*", text):
        if lines and _width(lines[-1] + word.strip()) <= width:
            lines[-1] += word
        else:
            lines.append(word)
    return [line.strip() for line in lines] or [""]


def _float(caption: str, blocks: Sequence[_Block], marks: dict[str, str], remarks: Sequence[str]) -> str:
    used = {note for block in blocks for note in block.notes}
    notes = [f"\\textsuperscript{{{mark}}}{_text(note)}" for note, mark in marks.items() if note in used]
    below = "\\par\n".join(filter(None, ["\n".join(notes), _text(" ".join(remarks))]))
    return "\n".join(
        [
            "\\begin{table}[!htbp]\n\\centering",
            caption,
            "\\medskip\\small\\setlength{\\tabcolsep}{4pt}",
            "\n\\par\\medskip\n".join(_tabular(block, marks) for block in blocks),
            *[f"\\par\\smallskip\n\\parbox{{\\linewidth}}{{\\footnotesize\\raggedright\n{below}}}"]
            * bool(below),
            "\\end{table}\n",
        ]
    )


def _tabular(block: _Block, marks: dict[str, str]) -> str:
    size = len(block.headings)
    lines = [
        "\\resizebox{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}{!}{%",
        f"\\begin{{tabular}}{{@{{}}l{'r' * (size - 1)}@{{}}}}",
        "\\toprule",
        *_groups(block.headings),
        " & ".join(_heading(cell, marks) for cell in block.headings) + " \\\\",
    ]
    for group, rows in groupby(block.rows, lambda row: row[0].group):
        lines.append("\\midrule")
        lines += [f"\\multicolumn{{{size}}}{{@{{}}l}}{{\\emph{{{_text(group)}}}}} \\\\"] * bool(group)
        for name, *cells in rows:
            values = (_value(cell, marks) for cell in cells)
            lines.append(" & ".join([_wrapped(name.text, _marked(name, marks)), *values]) + " \\\\")
    return "\n".join([*lines, "\\bottomrule", "\\end{tabular}}"])


def _groups(headings: Row) -> list[str]:
    cells, rules, start = [], "", 1
    for group, own in groupby(heading.group for heading in headings):
        end = start + len(list(own)) - 1
        cells.append(f"\\multicolumn{{{end - start + 1}}}{{c}}{{{_text(group)}}}")
        rules += f"\\cmidrule({'l' if end == len(headings) else 'lr'}){{{start}-{end}}}" * bool(group)
        start = end + 1
    return [" & ".join(cells) + " \\\\", rules] if rules else []


def _heading(cell: Cell, marks: dict[str, str]) -> str:
    *above, last = map(_text, _lines(cell.text))
    return _stacked([*above, last + _marked(cell, marks)], "b")


def _value(cell: Cell, marks: dict[str, str]) -> str:
    """Marks go before it, so that the digits line up."""
    text = _marked(cell, marks) + (
        f"\\textbf{{{_wrapped(cell.text)}}}" if cell.is_bold else _wrapped(cell.text)
    )
    return _stacked([text, *[f"\\scriptsize {_text(cell.interval)}"] * bool(cell.interval)], "t")


def _stacked(lines: Sequence[str], side: str) -> str:
    joined = "\\\\".join(lines)
    return f"\\begin{{tabular}}[{side}]{{@{{}}r@{{}}}}{joined}\\end{{tabular}}" if len(lines) > 1 else joined


def _marked(cell: Cell, marks: dict[str, str]) -> str:
    own = ",".join(sorted(marks[note] for note in cell.notes))
    return own and f"\\textsuperscript{{{own}}}"


def _wrapped(text: str, marks: str = "") -> str:
    if _name_lines(text) == 1:
        return _text(text) + marks
    body = f"\\raggedright\\hangindent=.8em {_text(text)}{marks}\\strut"
    return f"\\parbox[t]{{{_NAME_WIDTH / 9:.1f}em}}{{{body}}}"


def _text(text: str) -> str:
    """A long word may break anywhere, since TeX breaks a name only at its hyphens."""
    text = re.sub(r"(?<!\S)'(?=\S)", "`", " ".join(text.replace("`", "").split()))  # TeX's opening quote.
    words = re.findall(r"[^\s-]*-?\s*", text)
    escaped = (
        ("\\allowbreak{}" if _width(word) > 0.7 * _NAME_WIDTH else "").join(map(_letter, word))
        for word in words
    )
    return re.sub(r"-(?=-)", "-{}", "".join(escaped)).replace("–", "--")


def _letter(letter: str) -> str:
    base, *accents = list(unicodedata.normalize("NFD", letter))
    if letter in _SIGNS:
        return _SIGNS[letter]
    if letter in " –" or (base.isascii() and len(accents) <= 1 and _ACCENTS.issuperset(accents)):
        return latex_text(letter) or letter
    # pdfLaTeX stops at a letter that its fonts lack.
    return f"{{\\ifdefined\\Umathchar {latex_text(letter)}\\else(U+{ord(letter):04X})\\fi}}"
