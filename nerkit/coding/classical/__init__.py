"""Classical coders over TF-IDF. Once trained they are plain arrays, with no pickle."""

from nerkit.coding.classical.coder import ClassicalCoder
from nerkit.coding.classical.fitting import fit_and_hold_out, fit_classical

__all__ = ["ClassicalCoder", "fit_and_hold_out", "fit_classical"]
