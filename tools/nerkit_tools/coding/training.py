"""Training a coder on files, and recording the run."""

import logging
import time
from collections.abc import Mapping, Sequence
from typing import Any

from nerkit.coding.documents import CodedDocument
from nerkit.coding.model import CODER_FOLDER, CodingModel
from nerkit.coding.training import train
from nerkit.errors import NerkitError
from nerkit.files import PathLike
from nerkit.settings import Settings
from nerkit_tools.coding.columns import USUAL, Layout
from nerkit_tools.coding.corpus import Paths, read_coded
from nerkit_tools.coding.labels import read_code_list
from nerkit_tools.history import History, code_hash
from nerkit_tools.history.hashes import value_hash

logger = logging.getLogger(__name__)


def train_files(
    texts: Paths,
    output: PathLike,
    *,
    labels: Paths = (),
    codes: PathLike | None = None,
    settings: Settings | None = None,
    layout: Layout = USUAL,
    mentions: bool = True,
    history: History | None = None,
    started: float | None = None,
) -> CodingModel:
    """Train on folders of texts or on tables, and save the model. ``codes`` lists valid ones."""
    started = time.monotonic() if started is None else started
    settings = settings or Settings()
    CODER_FOLDER.check_replaceable(output)
    code_list = None if codes is None else read_code_list(codes, layout.encoding)
    documents = read_coded(texts, labels, code_list=code_list, layout=layout, mentions=mentions)
    logger.info("training on %d documents", len(documents))
    model = train(documents, settings, code_list=code_list, started=started)
    model.save(output)
    if history is not None:
        seconds = time.monotonic() - started
        record(history, model.coder.name, settings, documents, seconds, model.held_out)
    return model


def record(
    history: History,
    label: str,
    settings: Settings,
    documents: Sequence[CodedDocument],
    seconds: float,
    figures: Mapping[str, Any],
) -> None:
    """A history that cannot be written does not undo the work that it was to record."""
    try:
        history.record(
            "codes",
            label=label,
            settings=settings.as_dict(),
            code_hash=code_hash(),
            corpus_hash=value_hash(
                sorted(value_hash([d.text, sorted(d.codes)]) for d in documents)
            ),
            seconds=seconds,
            details={"figures": dict(figures)},
        )
    except (NerkitError, OSError) as error:
        logger.warning("the run was not recorded: %s", error)
