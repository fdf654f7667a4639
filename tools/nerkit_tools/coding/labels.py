"""Reading documents' codes, gold or predicted, and lists of valid codes."""

import math
import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace

from nerkit.coding.documents import CodeList
from nerkit.errors import InputError
from nerkit.files import PathLike
from nerkit.formats.records import clean_name
from nerkit_tools.coding.columns import USUAL, Layout, Table, find_header, role_of, table_under
from nerkit_tools.coding.tables import Row, read_rows, without_remarks

_QUOTED = r"""'[^']*'|"[^"]*\""""
_LIST_ITEM = re.compile(rf"{_QUOTED}|[^,\s][^,]*")
_DIGIT = re.compile(r"\d")


def document_id(name: str) -> str:
    """A document is named with or without its file's suffix."""
    return re.sub(r"(?i)\.(txt|ann)$", "", clean_name(name))


def read_labels(
    path: PathLike, layout: Layout = USUAL, known: Collection[str] = ()
) -> dict[str, list[str]]:
    """Each document's codes in the file's order. ``known`` names are never taken for a header."""
    return {name: list(codes) for name, codes in _read(path, layout, known, scored=False).items()}


def read_predictions(
    path: PathLike, layout: Layout = USUAL, known: Collection[str] = ()
) -> dict[str, dict[str, float]]:
    """Each document's codes in rank order, with their scores if given, and else 1 / rank."""
    layout = Layout(separator=layout.separator, encoding=layout.encoding)
    return _read(path, layout, known, scored=True)


def _read(
    path: PathLike, layout: Layout, known: Collection[str], *, scored: bool
) -> dict[str, dict[str, float]]:
    rows = read_rows(path, layout.encoding)
    if not rows:
        return {}
    table = _table(path, rows, layout, known, scored)
    if not table.columns("label"):
        raise table.error("no column of codes; name it with --label-column")
    if not (table.columns("id") or table.columns("text")):
        raise table.error("no column of documents; name it with --id-column")
    score_columns = table.columns("score") if scored else []
    documents: dict[str, dict[str, float]] = {}
    for row, name, codes in zip(table.rows, row_ids(table), row_codes(table), strict=True):
        own = documents.setdefault(name, {})
        for code in codes:
            given = _score(row, score_columns[0], path) if score_columns else 1 / (len(own) + 1)
            own.setdefault(code, given)
    return documents


def _table(
    path: PathLike, rows: list[Row], layout: Layout, known: Collection[str], scored: bool
) -> Table:
    at = find_header(rows, layout)
    if at is not None and document_id(rows[at].cells[0]) not in known:
        if len(rows[at].cells) == 2 and {*map(role_of, rows[at].cells)} == {"id", "label"}:
            layout = replace(layout, id_column=None, text_columns=(), label_columns=())
        return table_under(path, rows, at, replace(layout, text_columns=()))
    widest = max(rows, key=lambda row: len(row.cells))
    header = ["document", "code", "score"][: len(widest.cells) if scored else 2]
    if len(widest.cells) != len(header) or len(header) < 2:
        raise InputError(
            f"{path}: line {widest.line}: expected DOCUMENT<tab>CODE, got {widest.cells!r:.80}; "
            "in a table with other columns, name the two with --id-column and --label-column"
        )
    rows = without_remarks(rows, path)
    first = next(row for row in rows if len(row.cells) > 1)
    others = [row for row in rows if row.line > first.line and row.cells != first.cells]
    if document_id(first.cells[0]) not in known and _is_header(first, others):
        rows = others
    return Table(path, header, rows, Layout(separator=layout.separator))


def _is_header(first: Row, others: list[Row]) -> bool:
    """Headings that are not the usual ones still differ from what stands under them."""
    name, code = first.cells[:2]
    if not others or any(row.cells[0] == name or row.cell(1) == code for row in others):
        return False
    unlike = not _DIGIT.search(name) and all(_DIGIT.search(row.cells[0]) for row in others)
    return unlike or role_of(name) == "id" or (role_of(code) == "label" and not _DIGIT.search(code))


def _score(row: Row, column: int, path: PathLike) -> float:
    try:
        value = float(row.cell(column).replace(",", "."))
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise InputError(f"{path}: line {row.line}: expected a score, got {row.cell(column)!r:.40}")
    return value


def row_ids(table: Table) -> list[str]:
    """Each row's document. With no column for it, each row is one, and they count from 1."""
    columns = table.columns("id")
    if not columns:
        return [str(number) for number in range(1, len(table.rows) + 1)]
    for row in table.rows:
        if not row.cell(columns[0]):
            raise InputError(f"{table.path}: line {row.line}: the document's name is missing")
    return [document_id(row.cell(columns[0])) for row in table.rows]


def row_codes(table: Table) -> list[list[str]]:
    """Each row's codes. A cell may hold several: ``a; b``, ``a|b`` or ``['a', 'b']``."""
    columns, separator = table.columns("label"), table.layout.separator
    found = [
        [code for column in columns for code in _split(row.cell(column), separator)]
        for row in table.rows
    ]
    if separator is None:
        _refuse_doubtful_lists(table, found)
    return found


def _split(cell: str, separator: str | None) -> list[str]:
    if cell.startswith("[") and cell.endswith("]"):
        parts = [item.strip("'\" ") for item in _LIST_ITEM.findall(cell[1:-1])]
    else:
        parts = cell.split(separator) if separator else re.split(r"[;|\r\n]", cell)
    return list(filter(None, map(_code, parts)))


def _code(cell: str) -> str:
    return " ".join(clean_name(cell).split())


def _refuse_doubtful_lists(table: Table, found: Sequence[list[str]]) -> None:
    """A subject may have commas or spaces in its name, but then its parts are not codes too."""
    codes = {code for own in found for code in own}
    parts = Counter(part for code in codes for part in set(re.split(" ?, ?", code)))
    marks = {code: "," for code in codes if "," in code and _shared(code, parts)}
    marks |= {code: " " for code in codes if " " in code and codes.issuperset(code.split())}
    for row, own in zip(table.rows, found, strict=True):
        for code in marks.keys() & own:
            raise InputError(
                f"{table.path}: line {row.line}: {code!r:.60} may be one code or several; "
                f"give --separator '{marks[code]}' if several, or --separator ';' if one"
            )


def _shared(code: str, parts: Counter[str]) -> bool:
    return any(parts[part] > 1 for part in re.split(" ?, ?", code))


def read_code_list(path: PathLike, encoding: str | None = None) -> CodeList:
    """A code on each line, followed by any number of descriptions."""
    rows, column = read_rows(path, encoding), 0
    for at, row in enumerate(rows[:5]):
        roles = ["" if _DIGIT.search(cell) else role_of(cell) for cell in row.cells]
        # Further down, under a title, only a row of several headings is taken for the header.
        if {"label", "id"}.intersection(roles) and (
            at == 0 or len(rows[0].cells) == 1 < len(roles)
        ):
            rows, column = rows[at + 1 :], roles.index("id" if "id" in roles else "label")
            break
    codes: dict[str, tuple[str, ...]] = {}
    for row in rows:
        if code := _code(row.cell(column)):
            descriptions = (cell for at, cell in enumerate(row.cells) if cell and at != column)
            codes[code] = tuple(dict.fromkeys((*codes.get(code, ()), *descriptions)))
    if not codes:
        raise InputError(f"{path}: the list has no codes")
    return codes
