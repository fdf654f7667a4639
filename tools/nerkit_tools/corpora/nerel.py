"""Download NEREL, public Russian news with entities, and convert it to contest JSON."""

import http.client
import logging
import re
import tempfile
import urllib.request
import zipfile
import zlib
from collections.abc import Collection
from pathlib import Path
from typing import IO

from nerkit.documents import Document
from nerkit.errors import InputError, UnavailableError
from nerkit.files import PathLike
from nerkit.formats import brat, output_format, write_corpus
from nerkit.formats.decoding import read_text
from nerkit.formats.records import GOLD, Tally
from nerkit.settings.profile import Profile
from nerkit_tools.corpora.converting import counts, flattened

URL = "https://github.com/nerel-ds/NEREL/archive/refs/heads/master.zip"
CREDIT = (
    "NEREL v1.1 is the work of Loukachevitch et al. (github.com/nerel-ds/NEREL). It states no "
    "licence: see that page for terms and how to cite it."
)
PARTS = ("train", "dev")  # the test part is for final results, so it is never unpacked
MAX_BYTES = 500_000_000  # of the archive, and of what is unpacked from it
_MEMBER = re.compile(rf"(?:.*/)?NEREL-v1\.1/({'|'.join(PARTS)})/([^./\\:][^/\\:]*\.(?:txt|ann))")
_TIMEOUT_SECONDS = 30

logger = logging.getLogger(__name__)


def download_nerel(
    folder: PathLike = ".", *, types: Collection[str] | None = None, url: str = URL
) -> dict[str, dict[str, int]]:
    """Write nerel-train.json and nerel-dev.json with the outermost spans of ``types``."""
    outputs = {part: Path(folder, f"nerel-{part}.json") for part in PARTS}
    for output in outputs.values():
        output_format(output)
    with tempfile.TemporaryFile() as archive, tempfile.TemporaryDirectory() as unpacked:
        _fetch(url, archive)
        _unpack(archive, Path(unpacked), url)
        parts = {part: _read(Path(unpacked, part), types or Profile().types) for part in PARTS}
    for part, documents in parts.items():
        if not counts(documents)["spans"]:
            raise InputError(f"{url} has no entities of these types in NEREL-v1.1/{part}")
    for part, documents in parts.items():
        write_corpus(documents, outputs[part])
    logger.info(CREDIT)
    return {str(outputs[part]): counts(documents) for part, documents in parts.items()}


def _fetch(url: str, archive: IO[bytes]) -> None:
    if not url.startswith(("https://", "http://")):
        raise InputError(f"the address must begin with https:// or http://, got {url!r:.80}")
    logger.info("downloading %s", url)
    try:
        with urllib.request.urlopen(url, timeout=_TIMEOUT_SECONDS) as response:
            while chunk := response.read(1 << 20):
                archive.write(chunk)
                _refuse_huge(archive.tell(), url)
    except InputError:
        raise
    except (OSError, ValueError, http.client.HTTPException) as error:
        raise UnavailableError(f"cannot download {url}: {error}") from None


def _unpack(archive: IO[bytes], folder: Path, url: str) -> None:
    try:
        with zipfile.ZipFile(archive) as files:
            wanted = {i: m for i in files.infolist() if (m := _MEMBER.fullmatch(i.filename))}
            _refuse_huge(sum(info.file_size for info in wanted), url)
            for info, match in wanted.items():
                (folder / match[1]).mkdir(exist_ok=True)
                (folder / match[1] / match[2]).write_bytes(files.read(info))
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise UnavailableError(f"{url} did not give a whole zip ({error}); try again") from None


def _refuse_huge(size: int, url: str) -> None:
    if size > MAX_BYTES:
        raise InputError(f"{url} holds more than the limit of {MAX_BYTES:,} bytes")


def _read(folder: Path, types: Collection[str]) -> list[Document]:
    """Users cannot mend a file of the download, so a faulty one is counted and not fatal."""
    tally, documents = Tally(), []
    for path in sorted(folder.glob("*.ann")):
        try:
            text = read_text(path.with_suffix(".txt"), "utf-8")
            entities = brat.read_entities(path, text, encoding="utf-8", tally=tally)
        except (InputError, FileNotFoundError):
            tally["texts that do not match their annotations left out"] += 1
            continue
        spans = [entity.span for entity in entities if entity.span.type in types]
        tally["spans of other types left out"] += len(entities) - len(spans)
        documents.append(Document(path.stem, text, {GOLD: frozenset(spans)}))
    tally.warn(f"NEREL {folder.name}")
    return flattened(documents)
