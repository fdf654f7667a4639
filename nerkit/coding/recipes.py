"""How the dear coders spend their time, and which coders ``best`` puts together."""

from __future__ import annotations

import logging
import time
from importlib.util import find_spec
from pathlib import Path
from typing import List, Sequence, Tuple

from nerkit.clock import Deadline
from nerkit.coding.classical import fit_and_hold_out, fit_classical
from nerkit.coding.coder import Coder
from nerkit.coding.combination import Combination, choose_weights, mixed
from nerkit.coding.documents import CodedDocument, CodeList, Suggestion
from nerkit.coding.splitting import folds
from nerkit.encoder.sources import NOT_INSTALLED, encoders_to_try, local_encoders, locate
from nerkit.errors import EncoderError, InputError, UnavailableError
from nerkit.settings import Settings

logger = logging.getLogger(__name__)

Documents = Sequence[CodedDocument]
Fitted = Tuple[Coder, List[List[Suggestion]], List[CodedDocument]]

_PARTS, _MOST_HELD_OUT = 12, 200  # one part is held out
_USUAL_SHARES = {"mentions": 0.03, "transformer": 0.5}  # of the linear model, beside each


def fit_coder(
    documents: Documents, code_list: CodeList | None, settings: Settings, deadline: Deadline
) -> Fitted:
    """The coder, its suggestions for some documents that it had not seen, and those documents."""
    name = _dear_coder(documents, settings)
    if name is None:
        return fit_and_hold_out(documents, code_list, settings, deadline)
    training, held_out = _split(documents, name, settings.seed)
    texts = [document.text for document in held_out]
    combined = settings.coding.model == "best"
    if combined:
        linear_answers = fit_classical(training, settings, code_list, deadline).suggest(texts)
        linear = fit_classical(documents, settings, code_list, deadline)
    if name == "mentions":
        coder, answers = _mentions(documents, training, held_out, code_list, settings, deadline)
    else:
        coder = _transformer(training, held_out, settings, deadline)
        answers = coder.suggest(texts)
    if not combined:
        return coder, answers, held_out
    both, gold = (answers, linear_answers), [document.codes for document in held_out]
    weights = choose_weights(both, gold, _USUAL_SHARES[name])
    logger.info("combining %s and %s, weighted %.2f and %.2f", name, linear.name, *weights)
    return Combination((coder, linear), weights), mixed(both, weights), held_out


def _dear_coder(documents: Documents, settings: Settings) -> str | None:
    """An encoder adds little for its time without mentions, so ``best`` never fetches one then."""
    name, has_mentions = settings.coding.model, any(document.mentions for document in documents)
    if name == "mentions" and not has_mentions:
        raise InputError("the mentions model needs brat mentions with codes in their notes")
    if name != "best":
        return name
    if has_mentions:
        return "mentions"
    at_hand = find_spec("torch") and local_encoders(settings.pretrained_places())
    return "transformer" if settings.encoder or at_hand else None


def _split(documents: Documents, name: str, seed: int) -> tuple[Documents, list[CodedDocument]]:
    if len({document.text for document in documents}) >= _PARTS:
        training, held_out = folds(documents, _PARTS, seed)[0]
        training = [*training, *held_out[_MOST_HELD_OUT:]]
        if any(each.mentions if name == "mentions" else each.codes for each in training):
            return training, list(held_out[:_MOST_HELD_OUT])
    return documents, []


def _mentions(
    documents: Documents,
    training: Documents,
    held_out: Documents,
    code_list: CodeList | None,
    settings: Settings,
    deadline: Deadline,
) -> tuple[Coder, list[list[Suggestion]]]:
    """The tagger never learns from the held-out documents, but the coder's linker does."""
    from nerkit.coding.mentions.coder import MentionCoder, fit_tagger, mention_pairs
    from nerkit.coding.mentions.linker import Linker

    logger.info("mentions: learning to link them to codes")
    linker = Linker.fit(mention_pairs(documents), code_list, settings.seed)
    blind = linker.knowing_only(mention_pairs(training))
    texts = [document.text for document in held_out]
    model = fit_tagger(training, settings, deadline, reserve=sum(map(len, texts)))
    return MentionCoder(model, linker), MentionCoder(model, blind).suggest(texts)


def _transformer(
    training: Documents, held_out: Documents, settings: Settings, deadline: Deadline
) -> Coder:
    if not find_spec("torch"):
        raise UnavailableError(NOT_INSTALLED)
    from nerkit.coding.windows.fitting import WindowFitter

    began = time.monotonic()
    source = _first_encoder(encoders_to_try(settings, [each.text for each in training]), settings)
    deadline = deadline.earlier(began - time.monotonic())  # a download is not training time
    return WindowFitter(training, held_out, source, settings, deadline).fit()


def _first_encoder(sources: Sequence[str], settings: Settings) -> Path:
    if not sources:
        raise UnavailableError("no encoder was found, and downloads are off; give --encoder")
    logger.info("transformer: encoder %s", sources[0])
    try:
        return locate(sources[0], download=settings.download)
    except EncoderError as error:
        if len(sources) == 1:
            raise
        logger.warning("%s", error)
    return _first_encoder(sources[1:], settings)
