"""Named-entity recognition on a CPU budget.

Everything in this package ships in the contest zip, so it runs on Python 3.8 with the grader's
libraries as well as on current ones. Names load on first use, which keeps start-up short.
"""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

_HOMES = {
    "Document": "documents",
    "Entity": "text.spans",
    "Model": "model",
    "NerkitError": "errors",
    "Settings": "settings",
    "Span": "text.spans",
    "load": "model",
    "read_corpus": "formats",
    "score": "scoring",
    "train": "training",
}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'nerkit' has no attribute {name!r}")
    return getattr(import_module(f"nerkit.{_HOMES[name]}"), name)
