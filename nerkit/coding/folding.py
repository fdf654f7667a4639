"""One spelling for the forms of a text that differ in case or accents."""

from __future__ import annotations

import re
import unicodedata

# ñ, й, ў and ї are letters of their own: «año» is not «ano», nor «мой» «мои».
_ACCENT = re.compile("[\u0300-\u036f](?<![nN]\u0303)(?<![иИуУ]\u0306)(?<![іІ]\u0308)")
_INVISIBLE = re.compile("[\xad\u200c\u200d\u2060\ufeff]")


def fold(text: str, *, lowercase: bool = True, strip_accents: bool = True) -> str:
    """Greek capitals carry no accents and show no final sigma, so ΝΟΜΟΣ and νόμος fold alike.

    The length may change: offsets in the result do not index the text.
    """
    text = unicodedata.normalize("NFKD", _INVISIBLE.sub("", text))
    if strip_accents:
        text = _ACCENT.sub("", text)
    return unicodedata.normalize("NFC", text.casefold() if lowercase else text)
