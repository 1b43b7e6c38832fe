"""What each kind of indicator gives back."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import pandas as pd

from placebench.graph.step import Finding


@dataclass
class LabelResult:
    labels: pd.DataFrame = field(default_factory=pd.DataFrame)
    """`value`, `coverage`, `n_sources` and `note`, for every region by id."""
    unmatched: dict[str, Sequence[str]] = field(default_factory=dict)
    """Ids by the side of the join that alone has them."""
    findings: list[Finding] = field(default_factory=list)
    cell: str | None = None
    """For a mean of raster cells, their size in words."""

    def warn(self, check: str, message: str, ids: Sequence[str] = ()) -> None:
        self.findings.append(Finding(check, message, ids))
