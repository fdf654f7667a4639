"""Run by the grader's Python, with its standard library only: what it has, and what it can read."""

import contextlib
import json
import pkgutil
import platform
import sys
import zipfile
from importlib import metadata


def describe(*packages: str) -> object:
    versions = {}
    for name in packages:
        with contextlib.suppress(metadata.PackageNotFoundError):
            versions[name] = metadata.version(name)
    modules = [module.name for module in pkgutil.iter_modules()]
    return {"version": platform.python_version(), "packages": versions, "modules": modules}


def syntax_errors(path: str, *names: str) -> object:
    errors = {}
    with zipfile.ZipFile(path) as archive:
        for name in names:
            try:
                compile(archive.read(name), name, "exec")
            except SyntaxError as error:
                errors[name] = [error.lineno, error.msg]
            except (ValueError, RecursionError, MemoryError) as error:
                errors[name] = [None, repr(error)]
    return errors


if __name__ == "__main__":
    question, *arguments = json.load(sys.stdin)
    print(json.dumps((describe if question == "describe" else syntax_errors)(*arguments)))
