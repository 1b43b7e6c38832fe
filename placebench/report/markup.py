"""The page's templates, scripts and packed data."""

import base64
import gzip
import re
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import jinja2
import orjson

_TEMPLATES = Path(__file__).parent / "templates"


def render(template: str, **given: Any) -> str:
    return _templates().get_template(template).render(**given)


def compressed(value: Any) -> str:
    """The page unpacks it only when a reader asks for it."""
    text = orjson.dumps(value, default=str, option=orjson.OPT_SERIALIZE_NUMPY)
    return base64.b64encode(gzip.compress(text, 6, mtime=0)).decode()


def import_map() -> dict[str, dict[str, str]]:
    """Lets the scripts import each other inside one file, with no bundler."""
    imports = {}
    for file in sorted((_TEMPLATES / "scripts").glob("*.js")):
        source = re.sub(r'from "\./', 'from "', file.read_text(encoding="utf-8"))
        source += f"//# sourceURL={file.name}"
        imports[file.name] = f"data:text/javascript;base64,{base64.b64encode(source.encode()).decode()}"
    return {"imports": imports}


@cache
def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals["link"] = lambda **view: f"#{urlencode(view)}"
    return templates
