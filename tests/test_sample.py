from nerkit.scoring import score
from nerkit.text.tokens import tokenize
from nerkit_tools.sample import sample_corpus, sample_gold


def test_the_markup_leaves_clean_texts_and_whole_words():
    for document in sample_gold():
        tokens = tokenize(document.text)
        assert not set("{}") & set(document.text)
        for start, end, _ in document.annotations["gold"]:
            assert start in tokens.starts and end in tokens.ends
            assert document.text[start:end].count("«") == document.text[start:end].count("»")


def test_the_simulated_annotators_are_seeded_and_differ_in_care():
    assert sample_corpus() == sample_corpus() != sample_corpus(seed=1)
    scores = []
    for name in ("simulated-1", "simulated-2", "simulated-3"):
        pairs = [
            (gold.annotations["gold"], read.annotations[name])
            for gold, read in zip(sample_gold(), sample_corpus(), strict=True)
            if name in read.annotations
        ]
        scores.append(score(*zip(*pairs, strict=True)).value)
    assert 100 > scores[0] > scores[1] > scores[2] > 50
