import pytest

from nerkit.errors import InputError
from nerkit.formats.decoding import read_text


@pytest.mark.parametrize("text", ["Иван уехал вчера.", "Ivan left."])
def test_utf16_without_a_mark_is_refused_until_it_is_named(tmp_path, text):
    path = tmp_path / "news.txt"
    path.write_bytes(text.encode("utf-16-le"))
    with pytest.raises(InputError, match="UTF-16 with no byte-order mark"):
        read_text(path)
    assert read_text(path, "utf-16-le") == text
