"""Each page is a Jinja template, filled in with its style and script inside it."""

import base64
import contextlib
import functools
import hashlib
from html import escape
from importlib.util import cache_from_source
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from battleboardz.core import drawing
from battleboardz.core.errors import shorten

ASSETS = Path(__file__).parent / "assets"
STYLES = {
    "report": ["report.css", "contest.css"],
    "site": ["report.css", "contest.css", "site.css"],
    "feedback": ["report.css", "contest.css", "site.css"],
}
"""Any other page has the one style sheet of its name."""


def render(name: str, scripts: tuple[str, ...], **values: Any) -> str:
    """Returns the page of that name, with the named scripts from the assets."""
    page = _templates().get_template(f"{name}.html").render(_head(name, scripts), **values)
    return page.encode(errors="replace").decode()  # a bot's text may hold a lone surrogate


def framed(page: str) -> str:
    """Wraps a page for a notebook, in a frame so that neither can disturb the other."""
    return (
        f'<iframe sandbox="allow-scripts" srcdoc="{escape(page)}" '
        'style="width:100%;height:680px;border:0"></iframe>'
    )


class _CompiledTemplates(jinja2.FileSystemBytecodeCache):
    """This keeps compiled templates beside this module's bytecode, if that can be written to.

    Jinja checks a template's source. The files' names stand for Jinja itself and its settings here.
    """

    def __init__(self) -> None:
        maker = hashlib.sha256(Path(__file__).read_bytes() + jinja2.__version__.encode())
        folder = Path(cache_from_source(__file__)).parent
        super().__init__(str(folder), f"template-%s-{maker.hexdigest()[:12]}.cache")

    def load_bytecode(self, bucket: jinja2.bccache.Bucket) -> None:
        with contextlib.suppress(Exception):  # a damaged file is made again
            super().load_bytecode(bucket)

    def dump_bytecode(self, bucket: jinja2.bccache.Bucket) -> None:
        with contextlib.suppress(OSError):
            Path(self.directory).mkdir(parents=True, exist_ok=True)
            super().dump_bytecode(bucket)


@functools.cache
def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(ASSETS),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        bytecode_cache=_CompiledTemplates(),
    )
    templates.filters.update(zip=zip, number="{:,}".format, percent=_percent, option=_option)
    return templates


@functools.cache
def _head(name: str, scripts: tuple[str, ...]) -> dict[str, Markup]:
    """The page's policy lets only this very script run, and lets nothing be fetched."""
    script = _read(*scripts)
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    shared = ["page.css", "board.css"] if "board.js" in scripts else ["page.css"]
    style = drawing.style() + _read(*shared, *STYLES.get(name, [f"{name}.css"]))
    return {"style": Markup(style), "script": Markup(script), "script_digest": Markup(digest)}


def _percent(rate: float | None, digits: int = 0) -> str:
    return "" if rate is None else f"{rate:.{digits}%}"


def _option(value: object) -> str:
    return shorten(str(value).lower() if isinstance(value, bool) else str(value), 40)


def _read(*names: str) -> str:
    return "".join((ASSETS / name).read_text(encoding="utf-8") for name in names)
