"""Model-made reports in a toy oncology, whose codes are composed as ICD-O-3's are."""

import random

from nerkit.coding.documents import CodedDocument, CodedMention

TUMOURS = {"8140": "adenocarcinoma", "8720": "melanoma", "8800": "sarcoma", "9590": "linfoma"}
FORMS = {
    "/3": "{}",
    "/6": "{} metastasico",
    "/31": "{} bien diferenciado",
    "/33": "{} de alto grado",
}
UNSEEN = "8720/6"  # no training report has it
CODE_LIST = {
    **{stem + ending: () for stem in [*TUMOURS, "8170"] for ending in FORMS},
    **{f"{stem}/3": (name,) for stem, name in {**TUMOURS, "8170": "hepatocarcinoma"}.items()},
}
_FILLER = ["Acude por dolor.", "No fuma.", "Se pide una prueba.", "Sigue en control."]


def report(number, codes=None):
    chance = random.Random(number)
    usual = [stem + ending for stem in TUMOURS for ending in FORMS if stem + ending != UNSEEN]
    text, mentions = "", []
    for code in codes or chance.sample(usual, 2):
        text += " ".join(chance.sample(_FILLER, 2)) + " La biopsia muestra "
        words = FORMS[code[4:]].format(TUMOURS[code[:4]])
        mentions.append(CodedMention(len(text), len(text) + len(words), code))
        text += f"{words}. "
    return CodedDocument(str(number), text, frozenset(m.code for m in mentions), tuple(mentions))


TRAINING = [report(number) for number in range(48)]
TEST = [report(number) for number in range(100, 112)]
