"""Anonymise files into a new folder, under names that say nothing."""

import contextlib
import itertools
import logging
from collections import Counter
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

import nerkit
from nerkit.anonymize.detection import MARGIN, THRESHOLD
from nerkit.anonymize.hiding import anonymize
from nerkit.anonymize.pseudonyms import Style
from nerkit.errors import InputError
from nerkit.files import PathLike, replacing
from nerkit_tools.anonymizing.inputs import list_inputs, read_file
from nerkit_tools.anonymizing.key import key_entry, write_key
from nerkit_tools.anonymizing.review import review_entry, write_review

logger = logging.getLogger(__name__)
_FILES_AT_ONCE = 100


def anonymize_files(
    model: PathLike,
    inputs: Sequence[PathLike],
    output: PathLike,
    *,
    keep: Collection[str] = (),
    people: Collection[str] = (),
    style: Style = "letters",
    threshold: float = THRESHOLD,
    margin: float = MARGIN,
    key: PathLike | None = None,
    review: PathLike | None = None,
    encoding: str | None = None,
) -> dict[str, Any]:
    """Write all the files or none, and return counts. ``output`` may name a .txt for one input."""
    paths, output = list_inputs(inputs), Path(output)
    single = output.suffix.lower() == ".txt"
    if single and len(paths) > 1:
        raise InputError(f"{output} is one file, and there are {len(paths)} inputs; name a folder")
    _check_places(output, [Path(secret) for secret in (key, review) if secret])
    loaded = nerkit.load(model)
    if loaded.tagger.name == "dictionary" or loaded.summary.fallbacks:
        logger.warning(
            "the model is a %s; a stronger one would miss fewer names", loaded.tagger.name
        )

    counts: Counter[str] = Counter()
    keys, pages, numbers = [], [], itertools.count(1)
    with contextlib.ExitStack() as stack:
        # Entered first, so put in place last: no published text is left without its key.
        draft = stack.enter_context(replacing(output))
        if not single:
            draft.mkdir()
        for start in range(0, len(paths), _FILES_AT_ONCE):
            files = [read_file(path, encoding) for path in paths[start : start + _FILES_AT_ONCE]]
            texts = [file.text for file in files]
            results = anonymize(
                loaded,
                texts,
                keep=keep,
                people=people,
                style=style,
                threshold=threshold,
                margin=margin,
            )
            for file, result in zip(files, results, strict=True):
                name = f"document-{next(numbers):0{len(str(len(paths)))}}.txt"
                target = draft if single else draft / name
                target.write_bytes(result.text.encode(file.encoding, "replace"))
                counts.update(each.type for each in result.replacements)
                keys += [key_entry(target, file, result)] if key else []
                pages += [review_entry(target.name, file.path, result)] if review else []
        if review:
            write_review(stack.enter_context(replacing(review)), pages)
        if key:
            write_key(stack.enter_context(replacing(key)), keys)
    return {"documents": len(paths), "hidden": dict(sorted(counts.items()))}


def _check_places(output: Path, secrets: Sequence[Path]) -> None:
    """Nothing that exists is replaced, which keeps inputs and earlier keys safe alike."""
    if output.exists() and (output.is_file() or any(output.iterdir())):
        raise InputError(f"{output} already exists; name a new file, or a new or empty folder")
    for secret in secrets:
        if secret.resolve().is_relative_to(output.resolve()):
            raise InputError(f"{secret} holds the original names, so must lie outside {output}")
        if secret.exists():
            raise InputError(f"{secret} already exists; name a new file")
    if len({secret.resolve() for secret in secrets}) < len(secrets):
        raise InputError("the key and the review page need different files")
