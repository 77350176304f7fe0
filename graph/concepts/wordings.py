"""The one spelling that all the wordings of a concept share."""


def normalise(wording: str) -> str:
    return " ".join(wording.casefold().split())
