"""The folder that the user works in, and the settings that it implies."""

from pathlib import Path

from nerkit.settings import Settings


def is_contest_folder(folder: Path = Path()) -> bool:
    return (folder / "solution.py").is_file()


def folder_settings(folder: Path = Path()) -> Settings:
    """A contest folder's own settings; anywhere else the defaults, with boundary rules off."""
    return Settings.of_folder(folder) if is_contest_folder(folder) else Settings()
