import itertools

import numpy as np
import pytest

from nerkit import NerkitError, Settings
from nerkit.coding.combination import choose_weights, mixed
from nerkit.coding.documents import CodedDocument, Suggestion
from nerkit.coding.mentions.coder import mention_pairs
from nerkit.coding.mentions.icdo import code_parts
from nerkit.coding.mentions.linker import Linker
from nerkit.coding.mentions.spotting import _spans
from nerkit.coding.model import load
from nerkit.coding.scoring import mean_average_precision
from nerkit.coding.training import train
from nerkit.text.bio import entity_ranges, legal_transitions
from nerkit.text.tokens import tokenize
from toy_reports import CODE_LIST, TEST, TRAINING, UNSEEN, report


def best(link):
    return max(link, key=link.get)


@pytest.fixture(scope="module")
def linker():
    return Linker.fit(mention_pairs(TRAINING), CODE_LIST, seed=0)


def test_a_code_that_training_never_had_is_composed_of_its_parts(linker):
    links = linker.link(["melanoma metastasico", "sarcoma de alto grado"])
    assert best(links["melanoma metastasico"]) == UNSEEN
    assert best(links["sarcoma de alto grado"]) == "8800/33"
    assert all(sum(link.values()) <= 1 and set(link) <= set(CODE_LIST) for link in links.values())


def test_a_description_finds_a_stem_that_no_mention_has():
    names = "renal hepatico gastrico oseo nasal ocular dental lumbar aortico bronquial".split()
    kinds = ["quiste", "absceso", "infarto", "edema"]
    code_list = {f"{k[0]}{n[:3]}": (f"{k} {n}",) for k in kinds for n in names}
    pairs = [{(code, f"{words} leve")} for code, (words,) in code_list.items() if code != "qren"]
    (link,) = Linker.fit(pairs, code_list, seed=0).link(["quiste renal grave"]).values()
    assert best(link) == "qren"


@pytest.mark.parametrize("pairs", [[{("A", "uno")}], [{("8000/3", "uno"), ("8000/6", "")}] * 2])
def test_the_smallest_corpora_still_link(pairs):
    assert Linker.fit(pairs, None, seed=0).link(["uno", "zzz"])["uno"]


def test_only_icdo_codes_are_divided():
    assert code_parts(["8140/31/H"]) == {"8140/31/H": ("8140", "/3", "1", "/H")}
    assert code_parts(["C50.9", "2016/679"]) == {"C50.9": ("C50.9",), "2016/679": ("2016/679",)}


def test_a_span_has_the_chance_that_enumeration_gives_it():
    """Exact when whether a mention goes on does not depend on how it got there."""
    tokens, random = tokenize("a b c d e"), np.random.default_rng(0)
    begins, goes_on = random.uniform(0.2, 0.8, (2, 5))
    marginals, expected = np.zeros((5, 3)), {}
    for tags in itertools.product(range(3), repeat=5):
        chance = 1
        for at, (before, tag) in enumerate(zip((0, *tags), tags, strict=False)):
            inside = goes_on[at] * legal_transitions(3)[before, 2]
            chance *= [(1 - inside) * (1 - begins[at]), (1 - inside) * begins[at], inside][tag]
        marginals[range(5), tags] += chance
        for first, stop in zip(*entity_ranges(np.array(tags)), strict=True):
            span = 2 * first, 2 * stop - 1
            expected[span] = expected.get(span, 0) + chance
    found = {entity[:2]: entity.confidence for entity in _spans(tokens, marginals)}
    assert found == pytest.approx({span: p for span, p in expected.items() if p > 0.01})


def test_the_default_uses_mentions_shows_them_and_survives_saving(tmp_path):
    settings = Settings(tagger="bilstm-crf").changed(
        bilstm={"hidden": 16, "learning_rate": 0.01, "epochs": 5}
    )
    model = train(TRAINING, settings, code_list=CODE_LIST)
    documents = [*TEST, report(0, [UNSEEN])]
    texts = [*(document.text for document in documents), "", "😀"]
    found = model.coder.suggest(texts)
    ranked = [[suggestion.code for suggestion in own] for own in found[:-2]]
    assert mean_average_precision([document.codes for document in documents], ranked) > 0.95
    first = found[-3][0]
    assert (first.code, texts[-3][first.start : first.end]) == (UNSEEN, "melanoma metastasico")
    model.save(tmp_path / "model")
    for again, own in zip(load(tmp_path / "model").coder.suggest(texts), found, strict=True):
        assert [s.score for s in again] == pytest.approx([s.score for s in own], abs=1e-4)


@pytest.mark.parametrize("count", [2, 24])
def test_with_little_time_the_default_still_answers_and_warns(count, caplog):
    model = train(TRAINING[:count], Settings(minutes=0.5))
    assert model.rank([TRAINING[0].text])[0][0].code in TRAINING[0].codes
    assert "only a dictionary of mentions" in caplog.text


def test_asking_for_mentions_without_any_says_so():
    plain = [CodedDocument(each.id, each.text, each.codes) for each in TRAINING]
    with pytest.raises(NerkitError, match="needs brat mentions"):
        train(plain, Settings().changed(coding={"model": "mentions"}))


def test_the_better_coder_outweighs_the_other_and_gives_the_passage():
    wrong = [[Suggestion("x", 0.9, 0, 1), Suggestion("y", 0.1, 0, 1)]]
    right = [[Suggestion("y", 0.6, 5, 6)]]
    weights = choose_weights((wrong, right), [frozenset("y")], usual=0.1)
    top = mixed((wrong, right), weights)[0][0]
    assert top == ("y", pytest.approx(0.1 * weights[0] + 0.6 * weights[1]), 5, 6)
    assert choose_weights((right, right), [frozenset("y")], usual=0.1) == (0.9, 0.1)
