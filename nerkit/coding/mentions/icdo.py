"""All that is particular to ICD-O-3: how a morphology code divides into parts."""

from __future__ import annotations

import re
from typing import Collection

# Histology, behaviour, grade, and CANTEMIST's mark for a tumour that the code does not fully name.
_MORPHOLOGY = re.compile(r"(\d{4})(/\d)(\d?)(/[Hh]|)")
_USUAL_SHARE = 0.9  # corpora hold a few mistyped codes


def code_parts(codes: Collection[str]) -> dict[str, tuple[str, ...]]:
    """Each code as a stem and modifiers, which join up to it. Other systems' codes are all stem."""
    matches = {code: _MORPHOLOGY.fullmatch(code) for code in codes}
    if sum(map(bool, matches.values())) <= _USUAL_SHARE * len(codes):
        return {code: (code,) for code in codes}
    return {
        code: match.groups() if match else (code, "", "", "") for code, match in matches.items()
    }
