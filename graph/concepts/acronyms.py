"""Acronyms that a document defines for itself, as in "chronic kidney disease (CKD)"."""

import re
from collections.abc import Iterator, Mapping

from causemine.graph.concepts.function_words import word_set
from causemine.graph.concepts.plurals import singular
from causemine.graph.concepts.wordings import normalise

_DOTTED = r"(?:[A-Z]\.){1,8}[A-Z]\b"  # without its last dot, which a span may lack
_ACRONYM = rf"{_DOTTED}|[A-Za-z][A-Za-z\d&-]{{0,8}}[A-Za-z\d]"
_BRACKETS = re.compile(r"\(([^()]{2,100})\)")
_ACRONYM_FIRST = re.compile(rf"\s*(?:the\s+)?[\"“']?({_ACRONYM})\.?[\"”']?\s*(?:[,;]|$)")
_ACRONYM_LAST = re.compile(rf"(?<![\w&-])({_ACRONYM})\s*$")
_TOKENS = re.compile(rf"{_DOTTED}|[\w&]+(?:-[\w&]+)*")
_WORDS = re.compile(r"[^\W_]+(?:['’]s)?|&")
_BOUNDARY = re.compile(r"[.;:!?]\s|[()\[\]\"“”]|\n\s*\n")
_UNSPELLED = word_set("a an and at by for in of on or the to with &")
_ROMAN = re.compile(r"[IVX]+")
_LOOK_BACK = 160


def find_acronyms(text: str) -> dict[str, str]:
    """Each acronym that the text defines, in the singular, with its expansion. One defined two ways is left out.

    >>> find_acronyms("Chronic kidney disease (CKD) and NSAIDs (non-steroidal anti-inflammatory drugs)")
    {'CKD': 'Chronic kidney disease', 'NSAID': 'non-steroidal anti-inflammatory drugs'}
    """
    found: dict[str, str] = {}
    ambiguous = set()
    for acronym, expansion in _definitions(text):
        first = found.setdefault(acronym, expansion)
        if first != expansion and normalise(first) != normalise(expansion):
            ambiguous.add(acronym)
    return {acronym: expansion for acronym, expansion in found.items() if acronym not in ambiguous}


def acronyms_in(text: str, definitions: Mapping[str, str]) -> dict[str, str]:
    """Those of a document's definitions that a sentence or span may use."""
    return {acronym: expansion for acronym, expansion in definitions.items() if acronym in text}


def expand_acronyms(wording: str, definitions: Mapping[str, str]) -> str:
    """The wording with its acronyms spelled out, and without the brackets that define them."""

    def expansion(token: str) -> str | None:
        phrase = definitions.get(token) or definitions.get(token.removesuffix("s"))
        # Inside a longer phrase a plural would stay: "greenhouse gases emissions".
        return phrase and re.sub(r"\b[a-z]+$", lambda last: singular(last[0]), phrase)

    def without_definition(brackets: re.Match[str]) -> str:
        before, inside = wording[: brackets.start()], brackets[1]
        defines = any(acronym in definitions for acronym, _ in _defined_at(before, inside))
        return "" if defines else brackets[0]

    def spelled_out(token: re.Match[str]) -> str:
        return expansion(token[0]) or "-".join(expansion(part) or part for part in token[0].split("-"))

    return _TOKENS.sub(spelled_out, _BRACKETS.sub(without_definition, wording))


def _definitions(text: str) -> Iterator[tuple[str, str]]:
    for brackets in _BRACKETS.finditer(text):
        yield from _defined_at(text[max(brackets.start() - _LOOK_BACK, 0) : brackets.start()], brackets[1])


def _defined_at(before: str, inside: str) -> Iterator[tuple[str, str]]:
    """The definition, if any, that a pair of brackets makes with the text before it."""
    if (match := _ACRONYM_FIRST.match(inside)) and (acronym := _as_acronym(match[1])):
        phrase = _BOUNDARY.split(before)[-1].rstrip()
        words = list(_WORDS.finditer(phrase))[-2 * len(acronym) :]
        # The longest phrase that fits is the one whose words give the most initials.
        for first in range(len(words)):
            if _spells(acronym, [word[0] for word in words[first:]]) and words[-1].end() == len(phrase):
                yield acronym, " ".join(phrase[words[first].start() :].split())
                return
        return
    acronym = (match := _ACRONYM_LAST.search(before[-12:])) and _as_acronym(match[1])
    if acronym and not _BOUNDARY.search(inside) and _spells(acronym, _WORDS.findall(inside)):
        yield acronym, " ".join(inside.split())


def _as_acronym(word: str) -> str | None:
    capitals = sum(map(str.isupper, word))
    if capitals < 2 or _ROMAN.fullmatch(word):
        return None
    return word.removesuffix("s")


def _spells(acronym: str, words: list[str]) -> bool:
    """Whether each word, bar the small ones, gives its initial and perhaps more of its letters, in order."""
    letters = [letter for letter in acronym.lower() if letter.isalnum()]
    if not words or words[0].lower() in _UNSPELLED or words[-1].lower() in _UNSPELLED:
        return False
    if any(acronym in word for word in words):
        return False
    spelled = {0}
    for word in map(str.lower, words):
        reached = set(spelled) if word in _UNSPELLED else set()
        for count in spelled:
            if count < len(letters) and word[0] == letters[count]:
                for letter in word:
                    if count < len(letters) and letter == letters[count]:
                        count += 1
                        reached.add(count)
        if not (spelled := reached):
            return False
    return len(letters) in spelled
