"""Which columns of a table hold the document's name, its text, its codes and their scores."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from nerkit.coding.folding import fold
from nerkit.errors import InputError
from nerkit.files import PathLike
from nerkit_tools.coding.tables import Row, without_remarks

# A heading of several such words has the first role that one of them has.
_WORDS = {
    role: frozenset(fold(words).split())
    for role, words in {
        "score": "score probability confidence",
        "text": "text texts body content texto κείμενο текст",
        "label": "code codes label labels subject subjects topic topics category categories class "
        "classes tag tags código códigos etiqueta etiquetas κωδικός κωδικοί θέμα θέματα ετικέτες "
        "κατηγορία код коды метка метки тема темы рубрика",
        "id": "id document doc docid file filename law ruling case report documento archivo "
        "fichero ley νόμος έγγραφο απόφαση αρχείο документ файл закон",
        "": "name number no full",
    }.items()
}
_KNOWN = frozenset().union(*_WORDS.values())
_TITLE_ROWS = 10  # that may stand above the header


@dataclass(frozen=True)
class Layout:
    """How the user's files are laid out, where the usual headings and marks do not tell."""

    id_column: str | None = None
    text_columns: Sequence[str] = ()
    label_columns: Sequence[str] = ()
    separator: str | None = None  # between the codes of one cell
    encoding: str | None = None

    def named(self, role: str) -> Sequence[str]:
        names = {"text": self.text_columns, "label": self.label_columns}
        return [self.id_column] if role == "id" and self.id_column else names.get(role, ())


USUAL = Layout()


class Table(NamedTuple):
    path: PathLike
    header: list[str]
    rows: list[Row]
    layout: Layout

    def columns(self, role: str) -> list[int]:
        """Those that the layout names for the role; else those with a usual heading for it."""
        headings = [fold(heading) for heading in self.header]
        for name in self.layout.named(role):
            if fold(name) not in headings:
                raise self.error(f"there is no column {name!r:.40}")
        if self.layout.named(role):
            return [headings.index(fold(name)) for name in self.layout.named(role)]
        taken = {fold(name) for other in _WORDS for name in self.layout.named(other)}
        found = [
            at
            for at, heading in enumerate(self.header)
            if role_of(heading) == role and headings[at] not in taken
        ]
        # «label 1» and «label 2» are one list, but «code» and «label» may be a code and its name.
        if len({tuple(_words(self.header[at])) for at in found}) > 1:
            raise self.error(f"several columns could be meant; choose with --{role}-column")
        return found

    def error(self, problem: str) -> InputError:
        return InputError(f"{self.path}: {problem} (the columns are {self.header!r:.200})")


def role_of(heading: str) -> str:
    """Only columns of codes are numbered: «doc 1» is a document's name, and no heading."""
    words = _words(heading) if len(heading) < 40 else []
    role = next((role for role, known in _WORDS.items() if known.intersection(words)), "")
    usual = _KNOWN.issuperset(words) and (role == "label" or not re.search(r"\d", heading))
    return role if usual else ""


def _words(heading: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", fold(re.sub("(?<=[a-z])(?=[A-Z])", " ", heading)))


def find_header(rows: list[Row], layout: Layout) -> int | None:
    """The first row with the headings of two roles, or else with that of a text."""
    named = {fold(name): role for role in _WORDS for name in layout.named(role)}
    roles = [
        {named.get(fold(cell[:200])) or role_of(cell) for cell in row.cells} - {""}
        for row in rows[:_TITLE_ROWS]
    ]
    places = [at for at, found in enumerate(roles) if len(found) > 1]
    return min(places or (at for at, found in enumerate(roles) if "text" in found), default=None)


def table_under(path: PathLike, rows: list[Row], at: int, layout: Layout) -> Table:
    """Files that were joined end to end repeat their header."""
    header = rows[at].cells
    body = [row for row in rows[at + 1 :] if row.cells != header]
    for row in body:
        if len(row.cells) > len(header):
            raise InputError(
                f"{path}: line {row.line}: {len(row.cells)} cells under {len(header)} headings; "
                "put quotes around a cell that holds the delimiter"
            )
    return Table(path, header, without_remarks(body, path) if len(header) > 1 else body, layout)
