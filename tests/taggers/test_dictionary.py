from nerkit import Document, Span
from nerkit.taggers.dictionary import DictionaryTagger


def seen(text, kind, times):
    return [Document("", text, {"a": frozenset([Span(0, len(text), kind)])})] * times


def found(documents, text):
    return [
        (text[e.start : e.end], e.type) for e in DictionaryTagger.fit(documents).predict([text])[0]
    ]


def test_an_entry_must_be_seen_more_than_twice():
    assert found(seen("Иван", "P", 3) + seen("Пётр", "P", 2), "Иван и Пётр") == [("Иван", "P")]


def test_digits_are_all_alike():
    documents = seen("5 мая", "D", 2) + seen("7 мая", "D", 1)
    assert found(documents, "9 мая и 19 мая") == [("9 мая", "D")]


def test_the_longest_match_of_whole_tokens_wins():
    documents = seen("Банк", "O", 3) + seen("Банк России", "O", 3) + seen("России", "L", 3)
    assert found(documents, "Банк России, Банкир, Банк Росс") == [
        ("Банк России", "O"),
        ("Банк", "O"),
    ]
