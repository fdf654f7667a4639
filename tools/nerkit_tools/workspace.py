"""The folder that the user works in, and the settings that it implies."""

from pathlib import Path

from nerkit.settings import SETTINGS_FILE, Settings


def is_contest_folder(folder: Path = Path()) -> bool:
    return (folder / "solution.py").is_file()


def folder_settings(folder: Path = Path()) -> Settings:
    """A contest folder's own settings; anywhere else the defaults, with boundary rules off."""
    if is_contest_folder(folder) and (folder / SETTINGS_FILE).is_file():
        return Settings.read(folder / SETTINGS_FILE)
    return Settings()
