"""A small corpus record, and what a reader makes of a file."""

from nerkit.formats import read_corpus

TEXT = "Вчера Иван Петров посетил новый завод и поговорил с рабочими."
RECORD = {"questionId": 1, "userId": 5, "text": TEXT, "entities": [[6, 17, "PERSON"]]}


def quotes(path, **options):
    """Each text's entity strings, by annotator."""
    return [
        {who: [d.text[s:e] for s, e, _ in sorted(spans)] for who, spans in d.annotations.items()}
        for d in read_corpus(path, **options)
    ]
