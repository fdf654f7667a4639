from hypothesis import given, settings
from hypothesis import strategies as st

from nerkit.text.spans import Span
from nerkit_tools.report.errors import outcomes

SPANS = st.frozensets(
    st.builds(
        lambda start, length, kind: Span(start, start + length, kind),
        *(st.integers(0, 20), st.integers(1, 6), st.sampled_from("AB")),
    ),
    max_size=8,
)


def test_each_kind():
    gold = [Span(0, 2, "A"), Span(3, 6, "A"), Span(7, 9, "A"), Span(10, 12, "A")]
    found = [Span(0, 2, "A"), Span(4, 6, "A"), Span(7, 9, "B"), Span(12, 14, "A")]
    kinds = [outcome.kind for outcome in outcomes(gold, found)]
    assert kinds == ["right", "wrong boundary", "wrong type", "missed", "spurious"]


@settings(deadline=None, derandomize=True, database=None)
@given(SPANS, SPANS)
def test_every_span_is_counted_once_and_no_overlap_is_left_unpaired(gold, found):
    result = outcomes(gold, found)
    assert sorted(o.gold for o in result if o.gold) == sorted(gold)
    assert sorted(o.predicted for o in result if o.predicted) == sorted(found)
    assert {o.gold for o in result if o.kind == "right"} == gold & found

    def overlap(a, b):
        return bool(set(range(a.start, a.end)) & set(range(b.start, b.end)))

    assert all(overlap(*o) for o in result if o.gold and o.predicted)
    missed = [o.gold for o in result if o.kind == "missed"]
    assert not any(overlap(m, o.predicted) for m in missed for o in result if o.kind == "spurious")
