"""The key that undoes an anonymisation."""

import hashlib
import json
from pathlib import Path
from typing import Any

from nerkit.anonymize.hiding import Anonymized
from nerkit.errors import InputError
from nerkit.files import PathLike, replacing
from nerkit_tools.anonymizing.inputs import TextFile, list_inputs

FORMAT_VERSION = 1


def key_entry(written: Path, source: TextFile, result: Anonymized) -> dict[str, Any]:
    """``at`` is where a label begins in the anonymised text."""
    replacements, shift = [], 0
    for start, end, kind, _, label in result.replacements:
        original = result.original[start:end]
        replacements.append(
            {"at": start + shift, "label": label, "type": kind, "original": original}
        )
        shift += len(label) - len(original)
    return {
        "output": written.name,
        "input": str(source.path),
        "encoding": source.encoding,
        "sha256": hashlib.sha256(written.read_bytes()).hexdigest(),
        "input_sha256": hashlib.sha256(source.text.encode(source.encoding)).hexdigest(),
        "replacements": replacements,
    }


def write_key(path: Path, entries: list[dict[str, Any]]) -> None:
    path.touch(0o600)
    content = json.dumps(
        {"format": FORMAT_VERSION, "documents": entries}, ensure_ascii=False, indent=1
    )
    path.write_text(content, "utf-8", errors="backslashreplace")


def restore(key: PathLike, anonymized: PathLike, output: PathLike) -> int:
    """Write the originals of an anonymised file or folder into a new, owner-only folder."""
    if Path(output).exists():
        raise InputError(f"{output} already exists; name a new folder")
    files = list_inputs([anonymized])
    try:
        saved = json.loads(Path(key).read_bytes())
        if saved["format"] > FORMAT_VERSION:
            raise InputError("it is from a newer release; upgrade nerkit")
        by_content: dict[str, dict[str, Any]] = {}
        for entry in saved["documents"]:
            by_content.setdefault(entry["sha256"], {})[entry["output"]] = entry
        with replacing(output) as draft:
            draft.mkdir(mode=0o700)
            for file in files:
                content = file.read_bytes()
                # Two texts that differed only in their names come out the same.
                twins = by_content.get(hashlib.sha256(content).hexdigest(), {})
                entry = next(iter(twins.values())) if len(twins) == 1 else twins.get(file.name)
                if entry is None:
                    raise InputError(f"{file} is not one of its documents, or was changed since")
                with (draft / file.name).open("xb") as restored:
                    restored.write(_original(content, entry))
    except InputError as error:
        raise InputError(f"cannot use the key {key}: {error}") from None
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        raise InputError(f"{key} is not a key, or is a damaged one ({error!s:.80})") from None
    return len(files)


def _original(content: bytes, entry: dict[str, Any]) -> bytes:
    text, pieces, done = content.decode(entry["encoding"]), [], 0
    for each in entry["replacements"]:
        pieces += [text[done : each["at"]], each["original"]]
        done = each["at"] + len(each["label"])
    original = ("".join(pieces) + text[done:]).encode(entry["encoding"])
    if entry.get("input_sha256") not in (None, hashlib.sha256(original).hexdigest()):
        raise InputError(f"it is damaged, and would not give back {entry['output']} as it was")
    return original
