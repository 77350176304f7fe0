"""Acronyms that a document defines for itself."""

import re
from collections.abc import Mapping


def find_acronyms(text: str) -> dict[str, str]:
    return {}


def acronyms_in(text: str, definitions: Mapping[str, str]) -> dict[str, str]:
    """Those of a document's definitions that a sentence or span uses."""
    return {word: definitions[word] for word in re.findall(r"\w+", text) if word in definitions}
