"""Telling whether a document is English."""

import re

import pycld2


def is_english(text: str) -> bool:
    """False only for a text that is long enough to tell and plainly in another language."""
    if len(text) < 200:
        return True
    reliable, _, found = pycld2.detect(re.sub(r"[\W_]+", " ", text[:1000]), isPlainText=True)
    return not reliable or any(code == "en" for _, code, _, _ in found)
