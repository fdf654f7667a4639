"""Turn the user's word lists, corpora and models into the forms that the grader can read."""

import json
import shutil
import tempfile
from collections.abc import Iterable
from pathlib import Path

from nerkit import included
from nerkit.errors import InputError
from nerkit.files import PathLike, replacing
from nerkit.formats import read_corpus
from nerkit.formats.records import clean_name
from nerkit.formats.sources import TEXT_SUFFIXES, is_plain_text
from nerkit.formats.word_list import read_phrases
from nerkit.settings import INCLUDE_FOLDER, Settings
from nerkit_tools.workspace import folder_settings, is_contest_folder


def include(
    paths: Iterable[PathLike],
    folder: PathLike = ".",
    *,
    types: Iterable[str] | None = None,
    encoding: str | None = None,
) -> list[Path]:
    """Add resources to a contest folder, for ``cv``, ``train`` and ``pack`` alike.

    One that was added under the same name before is replaced. Return where they went.
    """
    if not is_contest_folder(Path(folder)):
        raise InputError(f"{Path(folder).resolve()} is not a contest folder; run `nerkit init`")
    target = Path(folder) / INCLUDE_FOLDER
    with tempfile.TemporaryDirectory() as scratch:
        names = convert(paths, Path(scratch), types=types, encoding=encoding)
        refuse_foreign_types(Path(scratch), folder_settings(Path(folder)))
        for name in names:
            with replacing(target / name) as draft:
                shutil.move(Path(scratch, name), draft)
    return [target / name for name in names]


def convert(
    paths: Iterable[PathLike],
    target: Path,
    *,
    types: Iterable[str] | None = None,
    encoding: str | None = None,
) -> list[str]:
    """Write each resource into ``target``, over any of its name. Return those names."""
    sources: dict[str, Path] = {}
    for path in map(Path, paths):
        name = _name(path, encoding)
        if sources.setdefault(name, path).resolve() != path.resolve():
            raise InputError(f"{sources[name]} and {path} would both become {name}; keep one")
    for name, path in sources.items():
        with replacing(target / name) as draft:
            if name == "model":
                from nerkit.model import MODEL_FOLDER
                from nerkit.taggers.bilstm.warm_start import export

                with MODEL_FOLDER.reading(path):  # names a damaged or newer one
                    pass
                export(path, draft)
            elif name.startswith("wordlists/"):
                draft.write_bytes("\n".join([*read_phrases(path, encoding), ""]).encode())
            else:
                draft.write_bytes(_corpus(path, types, encoding).encode(errors="backslashreplace"))
    return list(sources)


def refuse_foreign_types(extras: Path, settings: Settings) -> None:
    documents = (document for corpus in included.corpora(extras) for document in corpus)
    labels = (spans for document in documents for spans in document.annotations.values())
    if foreign := {span.type for spans in labels for span in spans} - set(settings.profile.types):
        raise InputError(
            f"an included corpus has types that the contest lacks, such as {min(foreign)!r}; "
            f"include it with --types {','.join(settings.profile.types)}"
        )


def _name(path: Path, encoding: str | None) -> str:
    if not path.exists():
        raise InputError(f"{path}: no such file or folder")
    if (path / "model.json").is_file():
        return "model"
    stem = clean_name(path.resolve().name if path.is_dir() else path.stem)
    named_as_list = not path.is_dir() and path.suffix.lower() in (*TEXT_SUFFIXES, ".lst")
    if named_as_list and is_plain_text(path, encoding):
        return f"wordlists/{stem}.txt"
    return f"corpora/{stem}.json"


def _corpus(path: Path, types: Iterable[str] | None, encoding: str | None) -> str:
    documents = read_corpus(path, types=types, encoding=encoding)
    if not any(spans for document in documents for spans in document.annotations.values()):
        raise InputError(f"{path} has no entities to learn from")
    records = list(map(included.as_record, documents))
    return json.dumps(records, ensure_ascii=False, separators=(",", ":"))
