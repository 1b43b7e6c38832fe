"""A report's file, with what is packed inside it."""

import base64
import gzip
import json
import re
from dataclasses import dataclass

import pandas as pd

from tests.chain import write_report


@dataclass
class Page:
    html: str

    @classmethod
    def of(cls, home, is_private=False):
        write_report(home, file := home.root / "report.html", is_private)
        return cls(file.read_text("utf-8"))

    @property
    def blocks(self):
        found = re.findall(r'<script type="application/gzip" id="(.*?)">(.+?)</script>', self.html)
        return {name: gzip.decompress(base64.b64decode(text)).decode() for name, text in found}

    @property
    def text(self):
        """All that a reader could get at, but for the world's outlines and towns."""
        encoded = re.findall(r"data:[\w/]+;base64,([\w+/=]+)", self.html)
        decoded = (base64.b64decode(own).decode("latin-1") for own in encoded)
        return "\n".join(
            [self.html, *decoded, *(own for name, own in self.blocks.items() if name != "world")]
        )

    def data(self, key):
        return json.loads(self.blocks[f"dataset.{key}"])

    def figure(self, key, name):
        return frame(self.data(key)["figures"][name]["rows"])

    def answers(self, key):
        data = json.loads(self.blocks[f"answers.{key}"])
        return frame(data["answers"]).join(frame(data["items"]), on="item")


def frame(packed):
    def values(at, texts=None):
        return at if texts is None else [texts[own] if own >= 0 else None for own in at]

    return pd.DataFrame({name: values(**own) for name, own in packed.items()})
