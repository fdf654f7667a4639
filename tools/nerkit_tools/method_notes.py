"""What the taggers do under given settings, in words, for the zip's description."""

from nerkit.settings import Settings

_DICTIONARY = (
    "A dictionary, the contest's first baseline. Digits become zeros and every entity string is "
    "counted. Prediction takes the longest matches of whole tokens among strings seen more than "
    "twice."
)
_DECODING = (
    "Texts are split by regular expressions into words, digit runs and marks, and are read in "
    "overlapping windows. Each token gets probabilities of BIO tags, and Viterbi decoding keeps to "
    "legal sequences."
)
_VOICE = (
    "If the annotators disagree and time allows, two short-trained BiLSTM-CRFs each tag the half "
    "of the corpus that they did not see, and the labels are merged again with their opinion. The "
    "networks learn from the merged probabilities as soft labels."
)
_TIME = "Learning-rate schedules follow the clock, and time is kept for prediction."


def describe_taggers(settings: Settings) -> list[str]:
    """Paragraphs that are true for these settings."""
    if settings.tagger == "dictionary":
        return [_DICTIONARY]
    voice = [_VOICE] if settings.merge.method == "habits" else []
    bilstm, transformer = _bilstm(settings), _transformer(settings)
    parts = {
        "bilstm-crf": [bilstm, "If it fails, a dictionary of the training entities answers."],
        "transformer": [
            transformer,
            "If the encoder is missing or fails in training, the following answers in its place, "
            "and failing that a dictionary of the training entities.",
            bilstm,
        ],
        "best": [
            "The mean of the probabilities of the two taggers below. The BiLSTM-CRF is also given "
            "each word's vector from up to two thirds of the encoder's layers, as pretrained. With "
            "little time, nothing is fine-tuned. If the encoder is missing or fails, the "
            "BiLSTM-CRF answers alone, and failing that a dictionary of the training entities.",
            bilstm,
            transformer,
        ],
    }[settings.tagger]
    return [*parts, *voice, f"{_DECODING} {_TIME}"]


def _bilstm(settings: Settings) -> str:
    own = settings.bilstm
    mystem = ", its lemma and grammemes from mystem" if own.mystem else ""
    size = "" if settings.include else f" of {own.hidden} units each way"
    return (
        f"A BiLSTM{size} with a CRF layer, trained in Keras. A token's features are its word2vec "
        f"vector ({settings.embeddings or 'from the grader, or else trained on the corpus'}), a "
        "convolution over its characters, its Snowball stem, ending, shape and rarity"
        f"{mystem}, the space before it, whether it is quoted, how the rest of the text "
        "capitalises it, and its matches among entities labelled in other texts. Adam runs for up "
        f"to {own.epochs} epochs at a rate of {own.learning_rate:g} with dropout {own.dropout:g}: "
        "steadily, with early stopping on held-out texts if the corpus can spare some, then "
        "falling to zero on all texts."
    )


def _transformer(settings: Settings) -> str:
    own = settings.transformer
    encoder = settings.encoder or "the first that loads of those offered, DeepPavlov's ruBERT first"
    choices = (
        f"Layers used: {own.layers or 'as many as the time allows'}. Frozen: "
        f"{'chosen by the time' if own.frozen_layers is None else own.frozen_layers}. "
        f"Steps: {own.steps or 'as many as the time allows, up to a few epochs'}."
    )
    return (
        f"A fine-tuned encoder ({encoder}). Its lower layers are frozen and their output "
        "is cached. In the upper ones each word's subwords are averaged into one row, to which an "
        f"embedding of the word's case is added. {choices} The optimiser keeps factored second "
        f"moments, with a peak rate of {own.learning_rate:g} and batches of up to "
        f"{own.batch_subwords} subwords without padding. A probe picks the fastest of oneDNN and "
        f"stock kernels in fp32 or bf16{', or int8 for layers that do not learn' * own.int8}."
    )
