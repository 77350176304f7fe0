"""The one spelling that all the wordings of a concept share."""

import re
import unicodedata
from functools import lru_cache

from causemine.graph.concepts.function_words import (
    AUXILIARIES,
    GROUP_ENDS,
    POSSESSIVES,
    PRONOUNS,
    word_set,
)
from causemine.graph.concepts.plurals import PAIR_HEADS, singular
from causemine.graph.concepts.spelling import american

_TYPOGRAPHY = str.maketrans(
    dict.fromkeys("‐‑‒–−", "-")
    | dict.fromkeys("‘’‚‛′`", "'")
    | dict.fromkeys("“”„«»", '"')
    | dict.fromkeys("\N{SOFT HYPHEN}\u200b\u200c\u200d\u200e\u200f\u2060\ufeff®™©", "")
    | {"—": " ", "œ": "oe", "æ": "ae"}
)
_EXPONENT = re.compile(r"(?<=\d)(?=[⁰¹²³⁴-⁹⁻])")
_LATIN_ACCENTS = re.compile(r"(?<=[A-Za-z])[\u0300-\u036f]+")
_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x1b\x7f-\x9f\ufffe\uffff]")
# A hyphen between digits is a range, and one at a word's edge may be a sign, as in HER2-.
_HYPHEN = re.compile(r"(?<=[^\W\d])-+(?=\w)|(?<=\d)-+(?=[^\W\d])")
_PREFIX = re.compile(
    r"\b((?i:non|anti|pre|post|multi|semi|sub|(?<!-)over|(?<!-)under|inter|intra|hyper|hypo|micro|macro)"
    r"|[Cc]o(?=-[a-z]{4})|[Rr]e(?=-e))"
    r"-(?!the\b)(?=[A-Za-z]{3})"
)
_INITIALS = re.compile(r"(?:[A-Za-z]\.)+[A-Za-z]")
_PLURAL_ACRONYM = re.compile(r"[A-Z][A-Z\d]*[A-Z]s")
# In lower case these would pass for common words, so they take dots: "SAD" is "s.a.d.".
_SPELL_WORDS = word_set("ACE ADD AID ALL AN ART BED CAP CAT ICE IT MAP NO PAD PET SAD TEN US WHO")
_MAX_ACRONYM = 5  # a longer word in capitals is more likely shouted: SARS, but FLOODS
_DETERMINERS = POSSESSIVES | {"the", "an", "a"}
_BEFORE_ARTICLE = GROUP_ENDS | AUXILIARIES
_AFTER_LETTER_A = word_set("allele antigen blood chain fib level levels list positive negative wave") | GROUP_ENDS
# "She died of cancer" has only the verb for its effect. A bare "die" may be a tool.
_DIED = frozenset({"died", *(f"{who} {verb}" for who in ("he", "she", "they") for verb in ("die", "died"))})
_COUNTING = word_set("number numbers variety series range group groups pair couple one most many some all")


def normalise(wording: str) -> str:
    """The lower-case singular phrase for a wording.

    >>> normalise("The patient's Asthma-attacks"), normalise("AIDS"), normalise("tumours of the liver")
    ('patient asthma attack', 'aids', 'tumor of liver')
    """
    text = wording if wording.isascii() and wording.isprintable() else _plain(wording)
    if text.isupper() and " " in text:
        text = " ".join(token.lower() if token in _SPELL_WORDS else token for token in text.split())
    forms = [form for token in text.split() for form in _forms(token)]
    words: list[str] = []
    previous, last, counted = "", len(forms) - 1, False
    for place, (word, as_head) in enumerate(forms):
        following = forms[place + 1][0] if place < last else ""
        if following and word in _DETERMINERS and _is_determiner(word, previous, following):
            continue
        if (not following or following in GROUP_ENDS) and not counted:
            word = PAIR_HEADS.get((previous, word), as_head)
        elif word == "of":
            counted = previous in _COUNTING
        if previous == "non":
            word = words.pop() + word
        words.append(word)
        previous = word
    concept = " ".join(words) or " ".join(text.casefold().split()) or "?"
    return "death" if concept in _DIED else concept


def _is_determiner(word: str, previous: str, following: str) -> bool:
    if word == "the":
        return True
    if previous and previous not in _BEFORE_ARTICLE:
        return word == "an"  # "vitamin A" and "gave her aspirin" have no determiner
    return word != "a" or not (following in _AFTER_LETTER_A or following in ("few", "little"))


def _plain(text: str) -> str:
    text = _EXPONENT.sub("^", text.translate(_TYPOGRAPHY))
    text = _LATIN_ACCENTS.sub("", unicodedata.normalize("NFKD", text))
    text = re.sub(r"(?<=\w-)[\r\n]+", "", _CONTROLS.sub(" ", text))
    return unicodedata.normalize("NFC", text).translate(_TYPOGRAPHY)


@lru_cache(maxsize=200_000)
def _forms(token: str) -> tuple[tuple[str, str], ...]:
    """The words of a token, each as it stands inside a noun group and at its head."""
    parts = [token] if token.isalpha() else _HYPHEN.split(_PREFIX.sub(r"\1", token))
    forms = []
    for part in parts:
        owners = part.endswith("s'")
        part = part if part.isalpha() else _bare(part)
        if part in _SPELL_WORDS:
            forms.append((dotted := ".".join(part.lower()) + ".", dotted))
        elif part.isupper() and len(part) <= _MAX_ACRONYM:
            forms.append((word := part.casefold(), singular(word) if not word.endswith("s") else word))
        elif _PLURAL_ACRONYM.fullmatch(part) and part != "AIDs":
            forms += _forms(part[:-1])
        else:
            for word in american(part.casefold()).split():
                head = singular(word)
                forms.append((head if owners else word, head))
    return tuple(forms)


def _bare(word: str) -> str:
    """The word without the punctuation around it, or a possessive ending."""
    word = word.lstrip("\"'([{").rstrip("\"')]}.,;:!?")
    if word[-2:].lower() == "'s" and word[:-2].lower() not in PRONOUNS:
        word = word[:-2]
    return word.replace(".", "").upper() if _INITIALS.fullmatch(word) else word
