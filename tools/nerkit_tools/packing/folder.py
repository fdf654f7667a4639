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


def zip_settings(folder: PathLike = ".") -> Settings:
    """A contest folder's settings; anywhere else the project's own, with boundary rules on."""
    if is_contest_folder(Path(folder)):
        return Settings.of_folder(Path(folder))
    return Settings.read(template_folder() / SETTINGS_FILE)


def init(folder: PathLike = ".") -> list[Path]:
    """Add what a contest folder lacks and bring its description up to date. Return what changed."""
    folder = Path(folder)
    notes = read_notes(folder / DESCRIPTION)
    files = {
        folder / name: (template_folder() / name).read_bytes()
        for name in (SETTINGS_FILE, SOLUTION)
        if not (folder / name).exists()
    }
    new = folder / SETTINGS_FILE in files
    settings = (
        Settings.read(template_folder() / SETTINGS_FILE) if new else Settings.of_folder(folder)
    )
    text = description(settings, notes).encode()
    if not (folder / DESCRIPTION).exists() or (folder / DESCRIPTION).read_bytes() != text:
        files[folder / DESCRIPTION] = text
    for path, content in files.items():
        with replacing(path) as draft:
            draft.write_bytes(content)
    return list(files)
