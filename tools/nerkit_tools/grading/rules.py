"""The static checks: everything that can be told of a zip without running it."""

import ast
import zipfile
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from stdlib_list import stdlib_list

from nerkit.errors import InputError
from nerkit.settings.profile import Profile
from nerkit_tools.grading.archive import BadArchive, file_names, fragile_names, opened
from nerkit_tools.grading.environment import python_version, requirements
from nerkit_tools.grading.imports import Import, imports_of, parse, reachable
from nerkit_tools.grading.interpreter import Interpreter

SOLUTION, DESCRIPTION = "solution.py", "description.txt"
MOST_SOURCE_BYTES = 20 * 10**6  # a syntax tree takes up to a few hundred times its source


class Problem(NamedTuple):
    """A broken rule or limit: its short name, and what happened."""

    rule: str
    message: str


@dataclass
class Findings:
    problems: list[Problem] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def add(self, rule: str, message: str, *, certain: bool = True) -> None:
        if certain:
            self.problems.append(Problem(rule, message))
        else:
            self.warnings.append(f"{message}; this fails only if it is reached")


def inspect_zip(path: Path, profile: Profile, interpreter: Interpreter) -> Findings:
    findings = Findings()
    if (size := path.stat().st_size) > profile.zip_mb * 1e6:
        findings.add("size", f"the zip is {size:,} bytes; the limit is {profile.zip_mb:g} MB")
    try:
        with opened(path) as archive:
            files = file_names(archive)
            _check_names(files, profile, findings)
            if fragile := fragile_names(archive):
                findings.warnings.append(
                    f"the grader may misspell names outside ASCII as this zip stores them "
                    f"({len(fragile)}, such as {fragile[0]}); rename them in Latin letters"
                )
            if DESCRIPTION in files and not archive.read(files[DESCRIPTION]).strip():
                findings.add("layout", f"{DESCRIPTION} is empty")
            if SOLUTION in files:
                _check_code(path, archive, profile, interpreter, findings)
    except BadArchive as error:
        findings.add("archive", str(error))
    return findings


def _check_names(files: Collection[str], profile: Profile, findings: Findings) -> None:
    paths = sorted(map(PurePosixPath, files), key=lambda path: len(path.parts))
    for required in (SOLUTION, DESCRIPTION):
        if required in files:
            continue
        near = next((path for path in paths if path.name.lower() == required), None)
        hint = ""
        if near and len(near.parts) > 1:
            hint = f" but inside {near.parent}/: zip the folder's contents, not the folder"
        elif near:
            hint = f": rename {near}"
        findings.add("layout", f"{required} is not at the root of the zip{hint}")
    taken = {part for path in paths for part in path.parts} & set(profile.reserved_names)
    for name in sorted(taken):
        findings.add(
            "reserved name", f"{name} is the name of one of the grader's pretrained models"
        )


def _check_code(
    path: Path,
    archive: zipfile.ZipFile,
    profile: Profile,
    interpreter: Interpreter,
    findings: Findings,
) -> None:
    files = file_names(archive)
    sources = {name: entry for name, entry in files.items() if name.endswith(".py")}
    if sum(entry.file_size for entry in sources.values()) > MOST_SOURCE_BYTES:
        raise BadArchive(f"it holds over {MOST_SOURCE_BYTES // 10**6} MB of Python source")
    errors: dict[str, tuple[int | None, str]] = {}
    if interpreter.same_syntax:
        offsets = {name: entry.header_offset for name, entry in sources.items()}
        errors = interpreter.syntax_errors(path, offsets)
    imports = {}
    for name, entry in sources.items():
        try:
            tree = parse(archive.read(entry), python_version(profile))
        except SyntaxError as error:
            tree = ast.Module([], [])
            if not interpreter.same_syntax:
                errors[name] = error.lineno, error.msg
        else:
            if name == SOLUTION and not _may_define(tree, "Solution"):
                findings.add("interface", f"{SOLUTION} has no class Solution")
        imports[name] = list(imports_of(tree, name))
    used = reachable(SOLUTION, imports.get)
    for name, (line, cause) in errors.items():
        place = f"{name}:{line}" if line else name
        message = f"{place}: Python {profile.python} cannot read this: {cause}"
        findings.add("syntax", message, certain=name in used)

    _check_imports(imports, _grader_modules(profile, interpreter), _zip_modules(files), findings)


def _check_imports(
    imports: dict[str, list[Import]], outside: set[str], own: set[str], findings: Findings
) -> None:
    always = {
        name: [each for each in listed if not (each.optional or each.conditional)]
        for name, listed in imports.items()
    }
    surely_run = reachable(SOLUTION, always.get)
    # Code that extends sys.path can import a folder of the zip by its last name alone.
    vendored = {module.rpartition(".")[2] for module in own} - own
    missing: dict[tuple[str, bool], list[str]] = {}
    for name, listed in imports.items():
        for each in listed:
            top = each.module.partition(".")[0]
            if not (each.optional or each.module in own or top in outside):
                certain = name in surely_run and not each.conditional and top not in vendored
                module = top if top and top not in own else each.module
                missing.setdefault((module, certain), []).append(f"{name}:{each.line}")
    for (module, certain), (first, *others) in missing.items():
        places = f"{first} and {len(others)} more" if others else first
        message = f"{places}: neither the grader nor the zip has {module}"
        findings.add("import", message, certain=certain)


def _may_define(tree: ast.Module, name: str) -> bool:
    fields = ("name", "asname", "id")
    names = {getattr(node, field, None) for node in ast.walk(tree) for field in fields}
    return bool(names & {name, "*"})


def _zip_modules(files: Collection[str]) -> set[str]:
    paths = [PurePosixPath(name) for name in files if name.endswith((".py", ".pyc", ".so"))]
    stems = {path.parent / path.name.partition(".")[0] for path in paths}
    return {".".join(each.parts) for stem in stems for each in (stem, *stem.parents)} - {""}


def _grader_modules(profile: Profile, interpreter: Interpreter) -> set[str]:
    version = "{}.{}".format(*python_version(profile))
    try:
        modules = {name.partition(".")[0] for name in stdlib_list(version)}
    except ValueError:
        raise InputError(f"profile.python: the modules of Python {version} are unknown") from None
    modules |= {pin.name.lower().replace("-", "_") for pin in requirements(profile.packages)}
    return {*modules, *profile.modules, *interpreter.modules}
