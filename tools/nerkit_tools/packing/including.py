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
from nerkit.formats.decoding import BOM, read_text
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
        name = _name(path)
        if sources.setdefault(name, path).resolve() != path.resolve():
            raise InputError(f"{sources[name]} and {path} would both become {name}; keep one")
    for name, path in sources.items():
        with replacing(target / name) as draft:
            if name == "model":
                from nerkit.taggers.bilstm.warm_start import export

                export(path, draft)
            elif name.startswith("wordlists/"):
                draft.write_bytes(_word_list(path, encoding).encode())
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


def _name(path: Path) -> str:
    if not path.exists():
        raise InputError(f"{path}: no such file or folder")
    if (path / "model.json").is_file():
        return "model"
    stem = path.resolve().name if path.is_dir() else path.stem
    plain = path.is_file() and path.suffix.lower() in (".txt", ".lst", "")
    if plain and not path.with_suffix(".ann").exists():
        return f"wordlists/{stem}.txt"
    return f"corpora/{stem}.json"


def _word_list(path: Path, encoding: str | None) -> str:
    lines = [line.split() for line in read_text(path, encoding).lstrip(BOM).splitlines()]
    lines = [words for words in lines if words]
    if not lines:
        raise InputError(f"{path}: the word list is empty")
    if sum(len(words) > 1 and words[-1] == "O" for words in lines) > len(lines) / 2:
        raise InputError(f"{path} looks like CoNLL rather than a word list; rename it to .conll")
    return "".join(phrase + "\n" for phrase in dict.fromkeys(map(" ".join, lines)))


def _corpus(path: Path, types: Iterable[str] | None, encoding: str | None) -> str:
    records = [
        (document.text, {who: sorted(spans) for who, spans in document.annotations.items()})
        for document in read_corpus(path, types=types, encoding=encoding)
    ]
    if not any(spans for _, labels in records for spans in labels.values()):
        raise InputError(f"{path} has no entities to learn from")
    return json.dumps(records, ensure_ascii=False, separators=(",", ":"))
