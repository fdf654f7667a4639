"""Open a stranger's zip, refusing one that is damaged or unsafe to unpack."""

import contextlib
import lzma
import stat
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path, PurePosixPath, PureWindowsPath

from nerkit.errors import InputError

MOST_FILES = 20_000
MOST_UNPACKED_BYTES = 10**9
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    NotImplementedError,
    UnicodeDecodeError,
)


class BadArchive(InputError):
    """The file cannot be graded at all."""


@contextlib.contextmanager
def opened(path: Path) -> Iterator[zipfile.ZipFile]:
    with path.open("rb") as file:
        try:
            archive = zipfile.ZipFile(file)
            _check_entries(archive.infolist())
            if damaged := archive.testzip():
                raise zipfile.BadZipFile(f"{damaged!r} fails its checksum")
        except (*_DAMAGE, OSError) as error:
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


def unpack(path: Path, folder: Path) -> None:
    with opened(path) as archive:
        archive.extractall(folder)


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
