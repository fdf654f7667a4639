"""Run by the grader's Python, with its standard library only: what it has, and what it can read."""

import json
import pkgutil
import platform
import sys
import zipfile
from importlib import metadata


def describe() -> object:
    return {
        "version": platform.python_version(),
        "packages": {
            each.metadata["Name"] or "": each.version for each in metadata.distributions()
        },
        "modules": [module.name for module in pkgutil.iter_modules()],
    }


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
    arguments = json.load(sys.stdin)
    print(json.dumps(syntax_errors(*arguments) if arguments else describe()))
