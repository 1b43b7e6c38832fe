"""Ready-made datasets."""

from typing import Any

PRESETS: dict[str, dict[str, Any]] = {}
