"""Whether a full stop, a question mark or an exclamation mark ends its sentence."""

import re

from causemine.pipeline.sentences import words

NEXT_WORD = re.compile(r"""["'“‘(\[*_]{0,4}([^\W_][\w'’-]{0,30}\.?|)""")
_DOTTED = re.compile(r"(?:[^\W\d_]{1,2}\.)+[^\W\d_]{1,2}")  # U.S, a.m, Ph.D
_MARKER = re.compile(r"(?:[-•\u2043*(]\s*)?(?:\d{1,2}(?:\.\d{1,2})*|[ivx]{1,4}|[a-z])", re.IGNORECASE)
_NUMBER = re.compile(r"[A-Za-z]{0,3}\.?\d|(?:[IVX]+|[B-H])\b")
_SPEECH_TAG = re.compile(r"(?:\w+\s+)?(?:said|asked|says|asks|replied)\b\s*(?:[.,]|\w+[.,])", re.IGNORECASE)
_LABELLED = re.compile(r"(?:[a-z]{4}(?:cin|ase|xin)\s+|\w{2}-)$", re.IGNORECASE)  # amphotericin B, NF-kappa-B
_DOMAINS = frozenset(["as", "at", "by", "do", "is", "it", "my", "no", "so", "to", "today"])
_BEFORE_WORD = re.compile(r""".*[\s(\["“‘'/–—=<>~-]""", re.DOTALL)


def ends_sentence(before: str, stop: str, after: str, lower_case: bool) -> bool:
    """`before` ends the sentence so far, `stop` is the mark with its closing quotes, `after` follows the space."""
    if after[0] in ",;:)]" or after[:3].lower() == "vs.":
        return False
    following = NEXT_WORD.match(after)[1]  # type: ignore[index]
    has_case = not lower_case and not (before.isupper() and after.isupper())
    goes_on = has_case and following.islower() and following.rstrip(".").isalpha()
    if stop.startswith(("..", ". .", "…")):
        capital = has_case and following[:1].isupper() and not re.match(r"I\b", following)
        return not before.endswith(("[", "(")) and (capital or _is_starter(following, has_case))
    if stop.rstrip("\"'”’)") != stop and _SPEECH_TAG.match(after):
        return False
    if stop[0] != ".":
        return not goes_on and not before.endswith(("(", "["))
    if goes_on and stop[-1] in "\"'”’)":
        return False

    earlier, word = _last_word(before)
    folded = word.lower()
    if len(before) < 10 and _MARKER.fullmatch(before):
        return False
    if folded in words.LEADING or word == "Ms":
        return word == "V" and _is_starter(following, has_case)
    if folded in words.NUMBERING or (folded == "ms" and not earlier.rstrip()[-1:].isdigit() and not has_case):
        return folded != "ms" and not (goes_on or _NUMBER.match(after) or after[0] in "(#$")
    if len(word) == 1 and word.isalpha():
        label = _last_word(earlier.rstrip())[1]
        if label.lower() in words.LABELLED or _LABELLED.search(earlier):
            return not goes_on and following.lower() not in ("coli", "pylori", "aureus", "difficile")
        return _is_starter(following, has_case)
    if folded in words.TRAILING or _DOTTED.fullmatch(word):
        if folded in words.CLOSING or len(stop) > 1:
            return _is_starter(following, has_case) or (has_case and following.istitle())
        return _is_starter(following, has_case)
    if len(word) < 3 and word.isdigit() and earlier.rstrip().endswith((":", ";")) and earlier[-1].isspace():
        return _is_starter(following, has_case) and "1" != word != "2"
    # An abbreviation that no list has shows by the small letter after it: "Staph. aureus", "5 lbs. of".
    return not (goes_on and (len(word) < 4 or (word.istitle() and len(word) < 8)) and not before.islower())


def ends_without_space(before: str, after: str) -> bool:
    """Text taken from HTML runs sentences together, as in "Cuba.In October". Names such as "ASP.Net" are kept."""
    token = before.rsplit(None, 1)[-1] if before.strip() else ""
    following = re.match(r"(A|I|[^\W\d_]{2,})(?:[,'’-]|\s)", after)
    if not following or re.search(r"@|//|www\.|\\", token):
        return False
    folded = _last_word(token)[1].lower()
    if folded in words.LEADING or (len(before) < 10 and _MARKER.fullmatch(before)):
        return False
    if len(following[1]) > 1 and not following[1].istitle():
        return len(folded) > 1 and following[1].lower() in words.STARTERS - _DOMAINS
    if len(folded) == 1 or folded in words.TRAILING or _DOTTED.fullmatch(folded):
        return len(following[1]) > 1 and following[1].lower() in words.STARTERS
    return following[1] not in ("Net", "Com", "Org", "Js") and not (len(following[1]) == 1 and token.isupper())


def _last_word(text: str) -> tuple[str, str]:
    found = _BEFORE_WORD.match(text)
    return (found[0], text[found.end() :]) if found else ("", text)


def _is_starter(word: str, has_case: bool) -> bool:
    folded = re.split("['’]", word.lower())[0]
    if not has_case:
        return folded in words.SURE_STARTERS
    return folded in words.STARTERS and word[0].isupper() and (len(word) == 1 or not word.isupper())
