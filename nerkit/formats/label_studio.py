"""Label Studio's JSON export: a task for each text, an annotation for each annotator."""

from __future__ import annotations

from typing import Any, Iterable, Iterator

from nerkit.documents import Document
from nerkit.errors import InputError
from nerkit.formats.json_fields import identifier
from nerkit.formats.offsets import Mention, locate
from nerkit.formats.records import TAGGER, Tally
from nerkit.text.spans import Span

_ID_FIELD = "nerkit_id"  # Label Studio numbers tasks itself, but keeps all of "data"


def is_task(value: Any) -> bool:
    return isinstance(value, dict) and (isinstance(value.get("data"), dict) or _is_minimal(value))


def _is_minimal(value: dict[str, Any]) -> bool:
    """The JSON-MIN export has one flat record for each annotation."""
    return "annotation_id" in value and "annotator" in value


def read_task(task: dict[str, Any], place: str, tally: Tally, with_spans: bool = True) -> Document:
    task = _in_full(task) if _is_minimal(task) else task
    text = _text(task["data"], place)
    name = identifier(task["data"].get(_ID_FIELD, task.get("id")), "id", place)
    if not with_spans:
        return Document(name, text)
    found: dict[str, frozenset[Span]] = {}
    confidences: dict[Span, float] = {}
    for who, annotation in _annotations(task, place, tally):
        pairs = list(_mentions(annotation, f"{place}, annotator {who!r:.40}", tally))
        spans = locate(text, [mention for mention, _ in pairs], tally)
        tally["earlier annotations by the same annotator left out"] += who in found
        found[who] = frozenset(spans)
        for span, (_, score) in zip(spans, pairs):
            if type(score) in (int, float) and 0 <= score <= 1:
                confidences[span] = float(score)
    return Document(name, text, found, confidences)


def _in_full(record: dict[str, Any]) -> dict[str, Any]:
    regions = [item for value in record.values() if isinstance(value, list) for item in value]
    result = [{"value": region} for region in regions]
    annotation = {"completed_by": record["annotator"], "result": result}
    own = ("annotator", "annotation_id", "created_at", "updated_at")
    data = {key: value for key, value in record.items() if key not in own}
    annotations = [annotation] if record["annotation_id"] else []
    return {"id": record.get("id"), "data": data, "annotations": annotations}


def _text(data: dict[str, Any], place: str) -> str:
    strings = {k: v for k, v in data.items() if isinstance(v, str) and k != _ID_FIELD}
    if "text" in strings or len(strings) == 1:
        return strings.get("text", next(iter(strings.values())))
    raise InputError(
        f'{place}: "data" must have a string named "text", or only one string; '
        f"it has {list(strings)!r:.80}"
    )


def _annotations(task: dict[str, Any], place: str, tally: Tally) -> list[tuple[str, Any]]:
    """People's finished work, oldest first; a tagger's only if it is our own and alone."""
    made = _objects(task.get("annotations") or task.get("completions"), "annotations", place)
    done = [one for one in made if not (one.get("was_cancelled") or one.get("skipped"))]
    tally["cancelled annotations left out"] += len(made) - len(done)
    # An export lists predictions in full or by their numbers.
    guesses = task["predictions"] if isinstance(task.get("predictions"), list) else []
    ours = [g for g in guesses if isinstance(g, dict) and g.get("model_version") == TAGGER]
    if ours and not made and "created_at" not in task:
        return [(TAGGER, ours[-1])]
    tally["predictions left out"] += len(guesses)
    done.sort(key=lambda one: str(one.get("updated_at", "")))
    return [(_annotator(one, number, place), one) for number, one in enumerate(done, 1)]


def _annotator(annotation: dict[str, Any], number: int, place: str) -> str:
    who = annotation.get("completed_by")
    if isinstance(who, dict):
        who = who.get("email") or who.get("id")
    return identifier(who, "annotator", place) or f"annotation {number}"


def _objects(value: Any, name: str, place: str) -> list[dict[str, Any]]:
    if value is None or (isinstance(value, list) and all(isinstance(v, dict) for v in value)):
        return value or []
    raise InputError(f'{place}: "{name}" must be a list of objects, got {value!r:.60}')


def _mentions(annotation: Any, place: str, tally: Tally) -> Iterator[tuple[Mention, Any]]:
    for number, region in enumerate(_objects(annotation.get("result"), "result", place), 1):
        value, at = region.get("value"), f"{place}, region {number}"
        if not isinstance(value, dict) or not value.get("labels"):
            relation = region.get("type") == "relation"
            tally["relations left out" if relation else "results that are no span left out"] += 1
            continue
        quote = value["text"] if isinstance(value.get("text"), str) else None
        for kind in value["labels"] if isinstance(value["labels"], list) else [value["labels"]]:
            yield (
                Mention(value.get("start"), value.get("end"), kind, quote, at),
                region.get("score"),
            )


def tasks(documents: Iterable[Document]) -> Iterator[dict[str, Any]]:
    """A tagger's spans become predictions, which Label Studio offers to the annotator."""
    for number, document in enumerate(documents, 1):
        task: dict[str, Any] = {
            "id": number,
            "data": {"text": document.text, _ID_FIELD: document.id},
            "annotations": [],
        }
        for who, spans in document.annotations.items():
            result = [_region(document, span, n) for n, span in enumerate(sorted(spans), 1)]
            if list(document.annotations) == [TAGGER]:
                task["predictions"] = [{"model_version": TAGGER, "result": result}]
            else:
                task["annotations"].append({"completed_by": _user(who), "result": result})
        yield task


def _user(who: str) -> Any:
    is_number = who.isdecimal() and len(who) < 10 and str(int(who)) == who
    return int(who) if is_number else {"email": who}


def _region(document: Document, span: Span, number: int) -> dict[str, Any]:
    start, end, kind = span
    value = {"start": start, "end": end, "text": document.text[start:end], "labels": [kind]}
    region = {"id": f"r{number}", "from_name": "label", "to_name": "text", "type": "labels"}
    score = {"score": float(document.confidences[span])} if span in document.confidences else {}
    return {**region, "value": value, **score}
