"""Make a zip that holds only what the grader needs, and is the same whenever its sources are."""

import json
import logging
import shutil
import tempfile
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path

import nerkit
from nerkit.errors import InputError
from nerkit.files import PathLike, replacing
from nerkit.settings import INCLUDE_FOLDER, SETTINGS_FILE, Settings
from nerkit_tools.grading.imports import Import, imports_of, parse, reachable
from nerkit_tools.grading.interpreter import choose_interpreter
from nerkit_tools.grading.rules import DESCRIPTION, SOLUTION, inspect_zip
from nerkit_tools.packing.description import description, read_notes
from nerkit_tools.packing.folder import init, template_folder, zip_settings
from nerkit_tools.packing.including import convert, refuse_foreign_types
from nerkit_tools.packing.portable import portable_settings
from nerkit_tools.workspace import is_contest_folder

log = logging.getLogger(__name__)
_LOCAL = ("nerkit/formats/", "nerkit/anonymize/", "nerkit/coding/")  # of no use to the grader
Contents = dict[str, Path | bytes]  # by name in the zip


def pack(
    output: PathLike,
    settings: Settings | None = None,
    *,
    folder: PathLike = ".",
    include: Iterable[PathLike] = (),
    types: Iterable[str] | None = None,
    encoding: str | None = None,
) -> Path:
    """Pack a contest folder or, from any other, the project's own solution.

    ``include`` names word lists, corpora and a model, read with ``types`` and ``encoding``.
    A zip that breaks a rule of ``settings.profile`` is not written.
    """
    output, source = Path(output), Path(folder)
    if output.suffix.lower() != ".zip":
        raise InputError(f"{output}: the zip's name must end in .zip")
    if output.resolve().is_relative_to((source / "resources").resolve()):
        raise InputError(f"{output} would be packed into the next zip; write it outside resources/")
    settings, notes = settings or zip_settings(source), read_notes(source / DESCRIPTION)
    with tempfile.TemporaryDirectory() as scratch:
        if not is_contest_folder(source):
            init(source := Path(scratch, "stock"))
        extras = Path(scratch, "include")
        if (own := Path(settings.include or source / INCLUDE_FOLDER)).is_dir() or settings.include:
            shutil.copytree(own, extras)
        convert(include, extras, types=types, encoding=encoding)
        refuse_foreign_types(extras, settings)
        contents = _contents(source, extras, settings, notes)
        with replacing(output) as draft:
            _write(contents, draft)
            _refuse_broken(draft, settings)
    return output


def _contents(source: Path, extras: Path, settings: Settings, notes: str) -> Contents:
    code = _own_code(source)
    contents: Contents = {name: source / name for name in code}
    for name, path in _files(source / "resources", "resources"):
        if not path.is_relative_to(source / INCLUDE_FOLDER):
            contents[name] = path
    contents.update(_files(extras, INCLUDE_FOLDER.as_posix()))
    modules = {found.module.partition(".")[0] for each in code.values() for found in each}
    if "nerkit" not in modules:
        log.warning("solution.py does not use nerkit, so no settings apply to it")
        return {**contents, DESCRIPTION: notes.encode()}

    # In a clone, solution.py imports the library beside it, whichever one is installed.
    beside = (source / "nerkit" / "__init__.py").is_file()
    library = source / "nerkit" if beside else Path(nerkit.__file__).parent
    contents.update(_files(library, "nerkit"))
    settings = portable_settings(settings, contents)
    stock = (template_folder() / SOLUTION).read_bytes()
    own_code = (source / SOLUTION).read_bytes().split() != stock.split()
    text = description(settings.changed(include=str(extras)), notes, own_code=own_code)
    return {
        **{name: each for name, each in contents.items() if not name.startswith(_LOCAL)},
        SETTINGS_FILE.as_posix(): json.dumps(settings.as_dict(), indent=2).encode() + b"\n",
        DESCRIPTION: text.encode(),
    }


def _own_code(source: Path) -> dict[str, list[Import]]:
    """solution.py and the files beside it that it imports, each with its imports."""
    code: dict[str, list[Import]] = {}

    def imports(name: str) -> list[Import] | None:
        if name.startswith(("nerkit/", "/")) or not (source / name).is_file():
            return None
        try:
            code[name] = list(imports_of(parse((source / name).read_bytes()), name))
        except SyntaxError as error:
            raise InputError(f"{source / name}:{error.lineno}: {error.msg}") from None
        return code[name]

    reachable(SOLUTION, imports)
    return code


def _files(folder: Path, prefix: str) -> Iterator[tuple[str, Path]]:
    for path in folder.iterdir() if folder.is_dir() else ():
        if path.name.startswith((".", "__pycache__")) or path.name.endswith("~"):
            continue
        if path.is_dir():
            yield from _files(path, f"{prefix}/{path.name}")
        else:
            yield f"{prefix}/{path.name}", path


def _write(contents: Contents, path: Path) -> None:
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in sorted(contents.items()):
            entry = zipfile.ZipInfo(name)  # dated 1980
            entry.create_system, entry.external_attr = 3, 0o100644 << 16
            data = content if isinstance(content, bytes) else content.read_bytes()
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED, 9)


def _refuse_broken(draft: Path, settings: Settings) -> None:
    findings = inspect_zip(draft, settings.profile, choose_interpreter(settings.profile))
    for warning in findings.warnings:
        log.warning("%s", warning)
    if not findings.problems:
        return
    message = "; ".join(problem.message for problem in findings.problems)
    if findings.problems[0].rule == "size":
        with zipfile.ZipFile(draft) as archive:
            largest = max(archive.infolist(), key=lambda entry: entry.compress_size)
        message += (
            f" (its largest file is {largest.filename}, {largest.compress_size / 1e6:.1f} MB)"
        )
    raise InputError(f"not packed: {message}")
