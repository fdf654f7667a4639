"""Open a stranger's zip, refusing one that is damaged or unsafe to unpack."""

import contextlib
import stat
import unicodedata
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import BinaryIO

from nerkit.errors import InputError

MOST_FILES = 20_000
MOST_UNPACKED_BYTES = 10**9
MOST_DEPTH = 32
_UTF8_FLAG = 0x800
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, OSError, ValueError)


class BadArchive(InputError):
    """The file cannot be graded at all."""


@contextlib.contextmanager
def opened(path: Path) -> Iterator[zipfile.ZipFile]:
    with path.open("rb") as file:
        try:
            archive = _read_names(file)
            _check_entries(archive.infolist())
            if damaged := archive.testzip():
                raise zipfile.BadZipFile(f"{damaged!r} fails its checksum")
        except BadArchive:
            raise
        except _DAMAGE as error:
            raise BadArchive(f"the file is not a zip, or is damaged ({error})") from None
        yield archive


def file_names(archive: zipfile.ZipFile) -> dict[str, zipfile.ZipInfo]:
    """The files by the path that they unpack to, without the extras that macOS adds."""
    paths = ((PurePosixPath(entry.filename), entry) for entry in archive.infolist())
    return {
        str(path): entry
        for path, entry in paths
        if not entry.is_dir()
        and "__MACOSX" not in path.parts
        and not path.name.startswith(("._", ".DS_Store"))
    }


def fragile_names(archive: zipfile.ZipFile) -> list[str]:
    """Names that another program may unpack under another spelling than the code asks for."""
    return [
        name
        for name, entry in file_names(archive).items()
        if not name.isascii()
        and not (entry.flag_bits & _UTF8_FLAG and unicodedata.is_normalized("NFC", name))
    ]


def unpack(path: Path, folder: Path) -> None:
    with opened(path) as archive:
        archive.extractall(folder)


def _read_names(file: BinaryIO) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(file, metadata_encoding="utf-8")  # macOS does not set the flag
    except UnicodeDecodeError:
        return zipfile.ZipFile(file)


def _check_entries(entries: list[zipfile.ZipInfo]) -> None:
    if len(entries) > MOST_FILES:
        raise BadArchive(f"it holds {len(entries):,} files; at most {MOST_FILES:,} are unpacked")
    # zipfile never yields more than an entry declares, so the declared sizes can be trusted.
    if (size := sum(entry.file_size for entry in entries)) > MOST_UNPACKED_BYTES:
        raise BadArchive(
            f"it unpacks to {size / 1e9:.1f} GB; the limit is {MOST_UNPACKED_BYTES / 1e9:g} GB"
        )
    for entry in entries:
        name, path = entry.filename, PureWindowsPath(entry.filename)
        if path.anchor or ".." in path.parts or not path.parts:
            raise BadArchive(f"{name!r} would unpack outside the zip's folder")
        if len(path.parts) > MOST_DEPTH or max(len(part.encode()) for part in path.parts) > 255:
            raise BadArchive(f"{name!r:.60} is too long a name, or over {MOST_DEPTH} folders deep")
        # zipfile unpacks bzip2 and LZMA with no bound on memory, whatever size is declared.
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise BadArchive(f"{name!r} is not packed with Deflate, the method that all can unpack")
        if "\\" in entry.orig_filename:
            raise BadArchive(f"{name!r} has backslashes, which Linux does not take for folders")
        if stat.S_ISLNK(entry.external_attr >> 16):
            raise BadArchive(f"{name!r} is a link; put the file itself in the zip")
        if entry.flag_bits & 1:
            raise BadArchive(f"{name!r} is protected by a password")
    files = Counter(PurePosixPath(entry.filename) for entry in entries if not entry.is_dir())
    folders = {parent for entry in entries for parent in PurePosixPath(entry.filename).parents}
    if clash := next((file for file, count in files.items() if count > 1 or file in folders), None):
        raise BadArchive(f"{str(clash)!r} is in the zip twice")
