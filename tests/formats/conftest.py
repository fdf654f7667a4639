import json

import pytest


@pytest.fixture
def save(tmp_path):
    """Write a text, or anything else as JSON, under a path with spaces and Cyrillic."""

    def save(name, content, encoding="utf-8"):
        if not isinstance(content, str):
            content = json.dumps(content, ensure_ascii=False)
        path = tmp_path / "мой корпус (2)" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode(encoding))
        return path

    return save
