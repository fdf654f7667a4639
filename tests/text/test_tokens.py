import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nerkit.text.sentences import sentence_starts
from nerkit.text.stems import Stems
from nerkit.text.tokens import plain, tokenize


@pytest.mark.parametrize(
    "marked",
    [
        "А|.|С|.| Пушкин|,| поэт",
        "экс|-|президент| «|Газпрома|»",
        "сказал|Иванов| ВКонтакте",
        "в| 2000|-|х| 5|мая",
        "Ива\u0301н| Пет\xadров|\xa0Сергеи\u0306",
        "\ufeffОдин|\r\nдва|\x00три| 😀|😀",
    ],
)
def test_tokens_end_at_each_bar(marked):
    pieces = marked.split("|")
    ends = [len("".join(pieces[: number + 1])) for number in range(len(pieces))]
    assert tokenize("".join(pieces)).ends.tolist() == ends


@settings(derandomize=True)
@given(st.text())
def test_tokens_index_the_text_and_lose_no_letter(text):
    tokens = tokenize(text)
    assert [text[a:b] for a, b in zip(tokens.starts, tokens.ends)] == tokens.words
    assert text.startswith("".join(gap + word for gap, word in zip(tokens.gaps, tokens.words)))
    assert sum(map(str.isalnum, "".join(tokens.words))) == sum(map(str.isalnum, text))
    assert all(plain(word) for word in tokens.words)


def test_plain_words_lose_only_what_is_not_spelling():
    words = ["Ива\u0301н", "Пет\xadров", "Сергеи\u0306", "Е\u0308лка", "Jose\u0301"]
    assert [plain(word) for word in words] == ["Иван", "Петров", "Сергей", "Ёлка", "José"]


@pytest.mark.parametrize(
    "marked",
    [
        "Он пришёл. |Она ушла! |Кто там?",
        "Поэт А. С. Пушкин родился в г. Москве. |Это известно.",
        "Это было в 2005 г. |Потом он уехал.",
        "Театр им. Вахтангова, ул. Арбат, 5.5 км.",
        "Он сказал: «Да.» |Все ушли... |Конец",
        "Заголовок\r\n|Первая строка",
    ],
)
def test_sentences_start_at_each_bar(marked):
    pieces = marked.split("|")
    tokens = tokenize("".join(pieces))
    starts = [len("".join(pieces[:number])) for number in range(len(pieces))]
    assert tokens.starts[sentence_starts(tokens)].tolist() == starts


def test_an_unseen_form_gets_the_stem_of_a_seen_one():
    stems = Stems({}).extended(["Газпрома", "банком", "Ёлкой"])
    assert stems.of(["Газпромом", "газпром", "Газпрома"]) == ["газпром"] * 3
    assert stems.of(["елкой", "Ёлка", "Роснефть"]) == ["елк", "елк", "роснефть"]
