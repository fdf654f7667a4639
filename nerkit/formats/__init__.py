"""One reader and writer per file format. Offsets always index the user's text as given."""

from nerkit.formats.reading import read_corpus, read_texts
from nerkit.formats.writing import FORMATS, output_format, refuse_overwriting, write_corpus

__all__ = [
    "FORMATS",
    "output_format",
    "read_corpus",
    "read_texts",
    "refuse_overwriting",
    "write_corpus",
]
