"""Classical coders over TF-IDF. They learn with scikit-learn, and predict from plain arrays."""

from nerkit.coding.classical.coder import ClassicalCoder
from nerkit.coding.classical.fitting import fit_and_hold_out, fit_classical

__all__ = ["ClassicalCoder", "fit_and_hold_out", "fit_classical"]
