"""The records of a JSON array or of JSON lines, one at a time, each with its place."""

from __future__ import annotations

import json
import re
from itertools import count
from typing import Any, Iterable, Iterator, TextIO

from nerkit.errors import InputError
from nerkit.formats.decoding import BOM, MAX_CHARACTERS

_CONTENT = re.compile(rf"[^\s{BOM}]")
_CHUNK = 1 << 18


def read_values(file: TextIO, name: str) -> Iterator[tuple[Any, str]]:
    stream = _Stream(file)
    in_array = stream.take("[")
    for number in count(1):
        if not stream.peek() and not in_array:
            return
        if in_array and stream.take("]"):
            if stream.peek():
                raise InputError(f"{name}: line {stream.line}: more follows the array's end")
            return
        place = f"{name}: record {number} (line {stream.line})"
        if not stream.peek():
            raise InputError(f"{place}: the file ends before its closing bracket")
        yield stream.value(place), place
        if in_array and not stream.take(",") and stream.peek() not in ("]", ""):
            raise InputError(f"{place}: expected a comma after it")


def write_values(values: Iterable[Any], file: TextIO, *, as_array: bool) -> None:
    """One record a line."""
    lines = (json.dumps(value, ensure_ascii=False) for value in values)
    if not as_array:
        file.writelines(line + "\n" for line in lines)
        return
    file.write("[")
    file.writelines(("," if number else "") + "\n" + line for number, line in enumerate(lines))
    file.write("\n]\n")


def _unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    value = dict(pairs)
    if len(value) < len(pairs):
        raise ValueError("an object has the same key twice")
    return value


class _Stream:
    _decoder = json.JSONDecoder(object_pairs_hook=_unique_keys)

    def __init__(self, file: TextIO) -> None:
        self._file, self._buffer, self._at = file, "", 0
        self.line = 1

    def peek(self) -> str:
        """The next character that is no space; empty at the end."""
        while True:
            match = _CONTENT.search(self._buffer, self._at)
            self._move(match.start() if match else len(self._buffer))
            if match or not self._read_on():
                return match.group() if match else ""

    def take(self, mark: str) -> bool:
        found = self.peek() == mark
        self._at += found
        return found

    def value(self, place: str) -> Any:
        while True:
            try:
                value, end = self._decoder.raw_decode(self._buffer, self._at)
            except json.JSONDecodeError as error:
                # A record that the buffer cuts fails on the buffer's last line.
                if self._buffer.find("\n", error.pos) < 0:
                    if len(self._buffer) - self._at > MAX_CHARACTERS:
                        problem = f"malformed, or over the limit of {MAX_CHARACTERS:,} characters"
                        raise InputError(f"{place}: {problem}") from None
                    if self._read_on():
                        continue
                near = self._buffer[max(error.pos - 20, self._at) : error.pos + 20]
                raise InputError(f"{place}: not valid JSON near {near!r}: {error.msg}") from None
            except RecursionError:
                raise InputError(f"{place}: nested too deeply") from None
            except ValueError as error:
                raise InputError(f"{place}: {error!s:.80}") from None
            self._move(end)
            return value

    def _move(self, to: int) -> None:
        self.line += self._buffer.count("\n", self._at, to)
        self._at = to

    def _read_on(self) -> bool:
        more = self._file.read(max(_CHUNK, len(self._buffer) - self._at))
        if more:
            self._buffer, self._at = self._buffer[self._at :] + more, 0
        return bool(more)
