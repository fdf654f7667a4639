"""The rows of a TSV or CSV file, as people and spreadsheets save them."""

import csv
import logging
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from nerkit.errors import InputError
from nerkit.files import PathLike
from nerkit.formats.decoding import BOM, MAX_CHARACTERS, open_text
from nerkit.formats.folders import refuse_other_than_text

logger = logging.getLogger(__name__)

_DELIMITERS = "\t;,|"
_SAMPLE_LINES = 50
_EXCEL_HINT = re.compile(r'"?sep=."?\s*')


class Row(NamedTuple):
    line: int
    cells: list[str]  # trimmed, and with no empty ones at the end
    divided: bool  # whether it has a delimiter at all

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


def read_rows(path: PathLike, encoding: str | None = None) -> list[Row]:
    """The rows that are not blank."""
    if Path(path).is_dir():
        raise InputError(f"{path}: expected a TSV or CSV file, not a folder")
    if Path(path).suffix.lower() in (".xlsx", ".xls", ".ods"):
        raise InputError(f"{path}: this is a workbook; save it as CSV first")
    refuse_other_than_text(Path(path))
    csv.field_size_limit(MAX_CHARACTERS)
    with open_text(path, encoding) as file:
        # Files that were joined end to end have a byte-order mark in the middle.
        lines = [line.removeprefix(BOM) for line in file]
    if lines and _EXCEL_HINT.fullmatch(lines[0]):
        lines[0] = ""
    delimiter = _delimiter(list(islice(filter(str.strip, lines), _SAMPLE_LINES)))
    try:
        return list(_rows(lines, delimiter, csv.QUOTE_MINIMAL, path))
    except InputError:
        if delimiter != "\t":
            raise
        # Most TSV is written with no quoting, so a cell may simply begin with a quotation.
        return list(_rows(lines, delimiter, csv.QUOTE_NONE, path))


def without_remarks(rows: list[Row], path: PathLike) -> list[Row]:
    """In a table of several columns, a line with no delimiter is a title, a remark or a slip."""
    if lines := [row.line for row in rows if not row.divided]:
        logger.warning(
            "%s: lines left out because they have one cell: %d, such as line %d",
            *(path, len(lines), lines[0]),
        )
    return [row for row in rows if row.divided]


def _rows(lines: Iterable[str], delimiter: str, quoting: int, path: PathLike) -> Iterator[Row]:
    dialect = {"delimiter": delimiter, "quoting": quoting, "skipinitialspace": True}
    reader = csv.reader(lines, strict=True, **dialect)  # type: ignore[arg-type]
    line = 1
    try:
        for raw in reader:
            cells = [cell.strip() for cell in raw]
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                yield Row(line, cells, len(raw) > 1)
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{path}: line {line}: a quoted cell is broken ({error})") from None


def _delimiter(lines: list[str]) -> str:
    """The mark that divides most rows: on a tie a tab, or else the one that comes first."""

    def merit(mark: str) -> tuple[float, bool, int]:
        rows = list(csv.reader(lines, delimiter=mark, skipinitialspace=True))
        divided = [row for row in rows if len(row) > 1]
        share = len(divided) / len(rows) if divided else 0
        return share, mark == "\t", -sum(len(row[0]) for row in divided)

    best = max(_DELIMITERS, key=merit)
    return best if merit(best)[0] >= 0.5 else "\t"
