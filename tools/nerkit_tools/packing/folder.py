"""The contest folder: the user's solution.py, settings and description."""

from pathlib import Path

from nerkit.files import PathLike, replacing
from nerkit.settings import SETTINGS_FILE, Settings
from nerkit_tools.grading.rules import DESCRIPTION, SOLUTION
from nerkit_tools.packing.description import description, read_notes
from nerkit_tools.workspace import is_contest_folder


def template_folder() -> Path:
    """The project's own solution.py and settings: inside a wheel, or at the top of a checkout."""
    package = Path(__file__).resolve().parents[1]
    return package / "template" if (package / "template").is_dir() else package.parents[1]


def source_folder(folder: PathLike = ".") -> Path:
    """The folder that a zip is made from."""
    return Path(folder) if is_contest_folder(Path(folder)) else template_folder()


def init(folder: PathLike = ".") -> list[Path]:
    """Add what a contest folder lacks and bring its description up to date. Return what changed."""
    folder = Path(folder)
    notes = read_notes(folder / DESCRIPTION)
    files = {
        folder / name: (template_folder() / name).read_bytes()
        for name in (SETTINGS_FILE, SOLUTION)
        if not (folder / name).exists()
    }
    settings = Settings.of_folder(template_folder() if folder / SETTINGS_FILE in files else folder)
    text = description(settings, notes).encode()
    if not (folder / DESCRIPTION).exists() or (folder / DESCRIPTION).read_bytes() != text:
        files[folder / DESCRIPTION] = text
    for path, content in files.items():
        with replacing(path) as draft:
            draft.write_bytes(content)
    return list(files)
