"""Invented Greek laws with their subjects, for trying the coders with no download.

A language model wrote and labelled them. Scores on them show that things work; they say nothing
about real laws.
"""

from importlib import resources
from pathlib import Path

from nerkit.errors import InputError
from nerkit.files import PathLike, replacing

FILES = ("laws.csv", "new.csv")


def write_sample(folder: PathLike) -> None:
    """Write both tables into a folder. No file of other content is replaced."""
    contents = {Path(folder, n): (resources.files(__name__) / n).read_bytes() for n in FILES}
    for path, content in contents.items():
        if path.exists() and path.read_bytes() != content:
            raise InputError(f"{path} already exists; choose another folder")
    for path, content in contents.items():
        with replacing(path) as draft:
            draft.write_bytes(content)
