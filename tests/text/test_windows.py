import numpy as np
import pytest

from nerkit.text.indexed import IndexedTexts
from nerkit.text.windows import reading_windows, training_windows


def random_texts(random):
    words = ["слово", "Имя", ". Потом", "\n"]
    return IndexedTexts.of(
        " ".join(random.choice(words, size, p=[0.7, 0.2, 0.07, 0.03]))
        for size in (0, 3, 700, 0, 90)
    )


@pytest.mark.parametrize("seed", range(8))
def test_training_windows_hold_every_token_once_and_cut_no_entity(seed):
    random = np.random.default_rng(seed)
    texts = random_texts(random)
    sizes = random.integers(1, 4, len(texts))
    inside = (random.random(len(texts)) < 0.4) & ~np.isin(np.arange(len(texts)), texts.offsets)
    starts, stops = training_windows(texts, sizes, inside, usual=30, limit=60)
    assert [0, *stops] == [*starts, len(texts)]
    assert not inside[starts].any()
    assert set(texts.offsets) <= {*starts, len(texts)}
    assert all(0 < sizes[a:b].sum() <= 60 for a, b in zip(starts, stops))


def test_an_entity_longer_than_a_window_is_still_covered():
    texts = IndexedTexts.of(["слово " * 25])
    starts, stops = training_windows(texts, np.ones(25, int), np.arange(25) > 0, usual=5, limit=10)
    assert list(zip(starts, stops)) == [(0, 10), (10, 20), (20, 25)]


@pytest.mark.parametrize("seed", range(8))
def test_reading_windows_answer_for_every_token_once_with_context(seed):
    random = np.random.default_rng(seed)
    texts = random_texts(random)
    sizes = random.integers(1, 13, len(texts))
    windows = reading_windows(texts.offsets, sizes, limit=100, margin=24)
    assert [0, *windows.core_stops] == [*windows.core_starts, len(texts)]
    for start, core_start, core_stop, stop in zip(*windows):
        assert sizes[start:stop].sum() <= 100
        assert texts.text_ids[start] == texts.text_ids[stop - 1]
        assert start in texts.offsets or sizes[start:core_start].sum() > 12
        assert stop in texts.offsets or sizes[core_stop:stop].sum() > 12
