"""Tag any number of texts in flat memory: here, on several cores or on a cluster."""

import functools
import itertools
import uuid
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from nerkit.documents import Document
from nerkit.errors import InputError
from nerkit.files import PathLike
from nerkit.formats import output_format, read_texts, refuse_overwriting, write_corpus
from nerkit.formats.records import TAGGER
from nerkit.model import Model, load
from nerkit_tools.parallel import parallel_map, worker_count

_BATCH_TEXTS = 256
_BATCHES_PER_WORKER = 6
_BATCH_CHARACTERS = 1_000_000


def tag_files(
    model: PathLike,
    inputs: Sequence[PathLike],
    output: PathLike,
    *,
    to: str | None = None,
    types: Sequence[str] | None = None,
    encoding: str | None = None,
    jobs: int = 1,
    cluster: str | None = None,
    on_text: Callable[[Document], None] = lambda document: None,
) -> None:
    """Write the entities of every text in ``inputs``; ``on_text`` hears of each as it is done."""
    refuse_overwriting(output, [*inputs, model])
    to = output_format(output, to)

    def heard(documents: Iterable[Document]) -> Iterator[Document]:
        for document in documents:
            on_text(document)
            yield document

    found = tag(model, inputs, types=types, encoding=encoding, jobs=jobs, cluster=cluster)
    write_corpus(heard(found), output, format=to)


def tag(
    model: PathLike,
    inputs: Sequence[PathLike],
    *,
    types: Sequence[str] | None = None,
    encoding: str | None = None,
    jobs: int = 1,
    cluster: str | None = None,
) -> Iterator[Document]:
    """Each text of ``inputs``, in order, with the model as its one annotator."""
    for path in (model, *inputs):
        if not Path(path).exists():
            raise InputError(f"{path}: no such file or folder")
    # Workers outlive a job, and the model may be trained again before the next.
    work = functools.partial(_tagged, str(Path(model).resolve()), uuid.uuid4().hex, types)
    batches = _batches(read_texts(inputs, encoding=encoding))
    workers = worker_count(jobs, cluster)
    at_once = _BATCHES_PER_WORKER * workers if workers > 1 or cluster else 1
    try:
        # Workers never wait for their results to be written, so they get a share at a time.
        while share := list(itertools.islice(batches, at_once)):
            for batch in parallel_map(work, share, jobs=jobs, cluster=cluster):
                yield from batch
    finally:
        _model.cache_clear()


def _batches(documents: Iterable[Document]) -> Iterator[list[Document]]:
    batch: list[Document] = []
    size = 0
    for document in documents:
        if len(batch) == _BATCH_TEXTS or size >= _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
        batch.append(document)
        size += len(document.text)
    yield batch


@functools.lru_cache(maxsize=1)
def _model(folder: str, job: str) -> Model:
    return load(folder)


def _tagged(
    folder: str, job: str, types: Sequence[str] | None, batch: list[Document]
) -> list[Document]:
    found = _model(folder, job).predict([document.text for document in batch])
    done = []
    for document, entities in zip(batch, found, strict=True):
        sure = {e.span: round(e.confidence, 4) for e in entities if not types or e.type in types}
        done.append(Document(document.id, document.text, {TAGGER: frozenset(sure)}, sure))
    return done
