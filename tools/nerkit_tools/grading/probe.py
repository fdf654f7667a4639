"""Run by the grader's Python, with its standard library only: what it has, and what it can read."""

import contextlib
import json
import pkgutil
import platform
import sys
import zipfile
from importlib import metadata
from typing import Dict


def describe(*packages: str) -> object:
    versions = {}
    for name in packages:
        with contextlib.suppress(metadata.PackageNotFoundError):
            versions[name] = metadata.version(name)
    modules = [module.name for module in pkgutil.iter_modules()]
    return {"version": platform.python_version(), "packages": versions, "modules": modules}


def syntax_errors(path: str, offsets: Dict[str, int]) -> object:
    errors = {}
    with zipfile.ZipFile(path) as archive:
        entries = {entry.header_offset: entry for entry in archive.infolist()}
        for name, offset in offsets.items():
            try:
                compile(archive.read(entries[offset]), name, "exec")
            except SyntaxError as error:
                errors[name] = [error.lineno, error.msg]
            except (ValueError, RecursionError, MemoryError) as error:
                errors[name] = [None, repr(error)]
    return errors


if __name__ == "__main__":
    question, *arguments = json.load(sys.stdin)
    answer = describe(*arguments) if question == "describe" else syntax_errors(*arguments)
    print(json.dumps(answer))
