"""What Python files import, read from their syntax trees."""

import ast
import warnings
from collections.abc import Callable, Collection, Iterator
from pathlib import PurePosixPath
from typing import NamedTuple

_CATCHERS = {"ImportError", "ModuleNotFoundError", "Exception", "BaseException"}


class Import(NamedTuple):
    module: str  # absolute, with dots
    names: tuple[str, ...]  # after ``from module import``; each may be a submodule
    line: int
    optional: bool  # its failure is caught
    conditional: bool  # under an ``if``, so it may never run


def parse(source: bytes, version: tuple[int, ...] | None = None) -> ast.Module:
    """Raises ``SyntaxError`` for anything that Python of this version could not read."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source, feature_version=version[1] if version else None)
    except (ValueError, RecursionError, MemoryError) as error:
        raise SyntaxError(str(error) or "nested too deeply") from None


def imports_of(tree: ast.Module, file: str) -> Iterator[Import]:
    # The library imports a framework only inside the function of a tagger that was chosen.
    lazy = (ast.FunctionDef,) if file.startswith("nerkit/") else ()
    waiting: list[tuple[ast.AST, bool, bool]] = [(tree, False, False)]
    while waiting:
        node, optional, conditional = waiting.pop()
        if isinstance(node, ast.Import):
            yield from (Import(a.name, (), node.lineno, optional, conditional) for a in node.names)
        elif isinstance(node, ast.ImportFrom):
            package = PurePosixPath(file).parts[: -node.level] if node.level else ()
            # At the root there is no package for a relative import to start from.
            dots = "." if node.level and not package else ""
            module = dots + ".".join(filter(None, (*package, node.module)))
            names = tuple(alias.name for alias in node.names)
            yield Import(module, names, node.lineno, optional, conditional)
        branches = isinstance(node, (ast.If, ast.ExceptHandler, *lazy))
        for child in reversed(list(ast.iter_child_nodes(node))):
            if not isinstance(child, ast.expr):
                safe = optional or _is_shielded(child, node)
                waiting.append((child, safe, conditional or branches))


def _is_shielded(child: ast.AST, parent: ast.AST) -> bool:
    if isinstance(parent, ast.If):
        return child in parent.body and _mentions(parent.test, {"TYPE_CHECKING"})
    if isinstance(parent, ast.With):
        items = [item.context_expr for item in parent.items]
        return any(_mentions(item, {"suppress"}) and _mentions(item, _CATCHERS) for item in items)
    return (
        isinstance(parent, ast.Try)
        and child in parent.body
        and any(not catch.type or _mentions(catch.type, _CATCHERS) for catch in parent.handlers)
    )


def _mentions(expression: ast.expr, names: set[str]) -> bool:
    nodes = ast.walk(expression)
    return any(getattr(node, "id", getattr(node, "attr", None)) in names for node in nodes)


def files_loaded(found: Import) -> Iterator[str]:
    """The files that an import would run, where they exist."""
    parts = found.module.split(".")
    stems = ["/".join(parts[:depth]) for depth in range(1, len(parts) + 1)]
    for stem in (*stems, *(f"{stems[-1]}/{name}" for name in found.names)):
        yield from (f"{stem}.py", f"{stem}/__init__.py")


def reachable(start: str, imports: Callable[[str], Collection[Import] | None]) -> set[str]:
    """The files that ``start`` imports, directly or not. ``imports`` is None for no such file."""
    reached, waiting = set(), [start]
    while waiting:
        file = waiting.pop()
        if file not in reached and (found := imports(file)) is not None:
            reached.add(file)
            waiting += [loaded for each in found for loaded in files_loaded(each)]
    return reached
