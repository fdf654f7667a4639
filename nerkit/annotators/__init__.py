"""Agreement between annotators, and merging their labels."""

from nerkit.annotators.merging import Voice, merge, needs_voice, reference
from nerkit.annotators.votes import best_spans

__all__ = ["Voice", "best_spans", "merge", "needs_voice", "reference"]
