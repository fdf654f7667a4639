"""How labels are merged and which rules apply, in words, for the zip's description."""

from nerkit.settings import Settings


def describe_labels(settings: Settings) -> list[str]:
    return [f"Annotators' labels are merged by the method {settings.merge.method}."]
