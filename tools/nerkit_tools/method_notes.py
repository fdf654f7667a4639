"""What the taggers do under given settings, in words, for the zip's description."""

from nerkit.settings import Settings


def describe_taggers(settings: Settings) -> list[str]:
    return [f"Tagger: {settings.tagger}."]
