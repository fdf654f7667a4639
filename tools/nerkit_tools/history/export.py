"""A recorded run's predictions as a corpus file."""

from nerkit.documents import Document
from nerkit.errors import InputError
from nerkit.files import PathLike
from nerkit.formats import write_corpus
from nerkit_tools.history.store import History


def export_predictions(history: History, run: int, path: PathLike) -> int:
    """Write them in the format that ``path`` implies, and return the number of texts."""
    name = f"run-{history.run(run).id}"
    documents = [
        Document(
            text.id,
            text.text,
            {name: frozenset(text.predicted)},
            dict(zip(text.predicted, text.confidences or (), strict=False)),
        )
        for text in history.texts(run)
    ]
    if not documents:
        raise InputError(f"run {run} has no predictions")
    write_corpus(documents, path)
    return len(documents)
