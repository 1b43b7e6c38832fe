"""Leaderboards as pictures, for Dagster's UI. Each is drawn again only when it has changed."""

import base64
from collections.abc import Mapping
from typing import Any

import pandas as pd

from placebench.config.home import Home
from placebench.graph.code import code_hash
from placebench.output.section import Figure
from placebench.report import pictures
from placebench.report.kept import Kept
from placebench.storage.hashing import digest


def leaderboard_plots(home: Home, boards: Mapping[str, Any]) -> dict[str, bytes]:
    """PNG files, from the `boards` among the report's facts."""
    kept, code = Kept(home.state / "report" / "plots"), code_hash((f"{__name__}:leaderboard_plots",))
    plots = {}
    for key, board in boards.items():
        plot = board["plot"]
        if (text := kept.read(key, fingerprint := digest([code, plot]))) is None:
            figure = Figure("leaderboard", "Leaderboard", "", plot["spec"], pd.DataFrame(plot["rows"]))
            text = base64.b64encode(
                pictures.draw(figure, figure.rows, "png", [key, *plot["remarks"]])
            ).decode()
            kept.write(key, fingerprint, text)
        plots[key] = base64.b64decode(text)
    kept.drop_unread()
    return plots
