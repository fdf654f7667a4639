"""Self-contained HTML pages. Every value is escaped, so users' text stays text."""

from pathlib import Path
from typing import Any

import jinja2

from nerkit.files import PathLike, replacing

_ENVIRONMENT = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_ENVIRONMENT.filters["figure"] = lambda value: "–" if value is None else f"{value:.1f}"
_ENVIRONMENT.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}


def render(template: str, **values: Any) -> str:
    """Fill a page of ``templates/``. Pages extend ``base.html``, which needs a ``title``."""
    return _ENVIRONMENT.get_template(template).render(values)


def write_page(path: PathLike, template: str, *, private: bool = False, **values: Any) -> None:
    with replacing(path) as draft:
        draft.touch(0o600 if private else 0o666)
        draft.write_text(render(template, **values), "utf-8", errors="backslashreplace")
