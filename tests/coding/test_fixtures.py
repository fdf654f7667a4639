import json
from pathlib import Path

import pytest

from nerkit.coding.model import load

FIXTURES = Path(__file__).with_name("fixtures")


@pytest.mark.parametrize("name", ["combined", "transformer"])
def test_a_model_of_format_1_gives_the_answers_that_it_gave(name):
    """The fixtures were trained on the toy reports. Add to them, but never redo them."""
    expected = json.loads((FIXTURES / "expected-reports-1.json").read_bytes())
    found = load(FIXTURES / f"{name}-1").rank(expected["texts"])
    for own, wanted in zip(found, expected[name], strict=True):
        assert list(map(list, own[:2])) == [pytest.approx(each, abs=0.02) for each in wanted]
