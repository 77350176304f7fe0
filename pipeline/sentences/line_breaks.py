"""Whether a line that has no full stop is a heading or a list item, or only part of a wrapped sentence."""

import re

from causemine.pipeline.sentences import words
from causemine.pipeline.sentences.stops import NEXT_WORD

BULLET = re.compile(r"[•◦▪‣\u2043●■]|(?:[-*+–·]|#{1,6}|\(?(?:\d{1,2}|[a-z])\)|\d{1,2}\.)[ \t]+\S")
_WIDEST_WRAP = 140
_DOUBT = (
    r"(?:\b(?:no|not|never|none|nobody|neither|nor|little|insufficient|cannot|without|fail\w*)\b|n['’]t\b)[^.]{0,60}?"
    r"\b(?:evidence|proofs?|prove\w*|signs?|indicat\w+|data|show\w*|f[io]u?nd|true|clear|known?|believe\w*|think\w*|"
    r"suggest\w*|mean\w*|sa(?:y|ys|id)|establish\w*|confirm\w*|support\w*|case|that)\b"
    r"|\b(?:myths?|misconceptions?|den(?:y|ies|ied)|doubt\w*|false\w*|untrue|unlikely|unclear|unproven|disprove\w*|"
    r"refute\w*|reject\w*|dispute\w*|whether|neither|ruled\s+out)\b"
)
_DENIAL = re.compile(_DOUBT, re.IGNORECASE)
_DENIED_LIST = re.compile(
    rf"(?=[^\n]{{0,200}}?(?:{_DOUBT}))[^\n]{{0,300}}?\b(?:that|whether):?\s+(?:[-•*]|1[.)])", re.I
)
_LEAD_IN = re.compile(
    r"(\w[^\n•]{10,250}?(?::|\b(?:causes?|includ\w+|as|like|from|by|to|on|are)))(?:\s+[-*] |\s*•|\s+1[.)])", re.I
)
_CAUSAL = re.compile(r"\b(?:caus\w+|risks?|due|results?|leads?|effects?|complications|triggers?)\b", re.I)
_LONGEST_CAUSAL_LIST = 600
_SENTENCE_END = re.compile(r"""[.!?]["'”’)]*(?:\s|$)""")


def is_denied_list(text: str, start: int) -> bool:
    """The items after "There is no evidence that:" stay with it, for each would be a statement alone."""
    return bool(_DENIED_LIST.match(text, start))


def holds_its_list(text: str, start: int, end: int) -> bool:
    """Also the items after "Anemia can be caused by:" stay with it, for each is one side of a claim."""
    lead_in = _LEAD_IN.match(text, start) if end - start < _LONGEST_CAUSAL_LIST else None
    is_causal = lead_in and lead_in.end(1) <= end and _CAUSAL.search(lead_in[1]) and len(lead_in[1].split()) > 2
    return bool(is_causal) or is_denied_list(text, start)


def ends_at_line_break(text: str, start: int, end: int, resume: int, lower_case: bool) -> bool:
    """The sentence so far is text[start:end], and the next line's first character is at `resume`."""
    sentence = text[max(start, end - 300) : end]
    line = text[max(0, end - 300) : end].rpartition("\n")[2]
    ahead = text[resume : resume + 600]
    next_line = ahead.partition("\n")[0]
    tail = sentence[-80:].split()[-3:]
    last = tail[-1].lower() if tail[-1] != "A" or line.isupper() else "label"
    following = NEXT_WORD.match(ahead)[1].rstrip(".")  # type: ignore[index]
    has_case = not lower_case and not (line.isupper() and next_line.isupper())
    goes_on = has_case and following[:1].islower() and following.islower()
    starts = has_case and following.istitle() and following.lower() in words.STARTERS

    if BULLET.match(ahead) and not _only_looks_like_bullet(line, last, ahead):
        return not holds_its_list(text, start, end)
    if not any(map(str.isalnum, line)) or not any(map(str.isalnum, next_line)):
        return len(next_line.strip()) > 2 or len(line.strip()) < 3  # a rule or an underline, not stray punctuation
    if last in words.OPEN_ENDS and len(tail) > 1 and not starts:
        return False
    ends_later = bool(_SENTENCE_END.search(ahead.partition("\n\n")[0]))
    if text.count("\n", end, resume) > 1:
        # A page break, or double spacing, can put an empty line into a sentence.
        if not has_case or not starts:
            denied = _DENIAL.search(sentence) and (goes_on or "that" in sentence[-40:].lower().split())
            return not (denied or (goes_on and len(line) > 30 and last[-1] != ":" and not BULLET.match(line.lstrip())))
        return True
    if starts and last[-1] != ",":
        return last not in words.LOOSE_ENDS or len(line) < 25
    if goes_on or last[-1] in ",;(-–—/&" or (last in words.LOOSE_ENDS and line.strip() != "No"):
        return False
    if _DENIAL.search(sentence) or (following.lower() in words.CONTINUATIONS and not following.istitle()):
        return not has_case and len(tail) == 1 and last in words.HEADINGS
    if last in ("cause", "causes") and len(tail) > 1 and not _is_heading(line):
        return False
    # Lines with no full stop in sight are a list, unless their sentence is under way already.
    is_under_way = len(line) > 30 and end - start != len(line.strip()) and not BULLET.match(sentence)
    if not (ends_later or is_under_way) or _is_heading(line):
        return True
    return not _is_wrapped(text, start, end, resume, line, has_case)


def _only_looks_like_bullet(line: str, last: str, ahead: str) -> bool:
    """Wrapping can bring a number or a dash to the start of a line: "rose by / 12. The"."""
    if ahead[0] in "•◦▪‣\u2043●■#*" or last[-1] in ":." or BULLET.match(line.lstrip()):
        return False
    if re.match(r"1[.)]", ahead) and re.search(r"\n\s*2[.)]", ahead):
        return False
    is_list = any(BULLET.match(later.lstrip()) for later in ahead.split("\n")[1:4])
    return not is_list and (last in words.LOOSE_ENDS or len(line) > 30)


def _is_heading(line: str) -> bool:
    found = line.lower().rstrip(": ").split()
    modifiers = ("and", "common", "other", "possible", "main", "known", "side", "health", "key", "root", "the")
    return 0 < len(found) < 5 and found[-1] in words.HEADINGS and (len(found) == 1 or found[-2] in modifiers)


def _is_wrapped(text: str, start: int, end: int, resume: int, line: str, has_case: bool) -> bool:
    """A wrapped line is full: the next word would not have fitted into the width that its neighbours show."""
    below = text[resume : resume + 2 * _WIDEST_WRAP].partition("\n\n")[0].split("\n")[:2]
    width = max(len(line), *map(len, below))
    if line.endswith(":") and has_case and not below[0][0].isdigit():
        return False
    is_full = len(line) + 1 + len(below[0].split(None, 1)[0]) > 0.8 * width and width <= _WIDEST_WRAP
    if end - start < len(line.strip()):  # a heading has its line to itself
        return True
    if end - start > len(line):
        return is_full or not has_case
    found = line.split()
    if has_case:
        is_title = line.isupper() or all(not word[0].islower() for word in found if len(word) > 3)
        return is_full and (len(below) > 1 or len(line) > 55) if is_title else is_full or len(found) > 14
    starts = below[0].split(None, 1)[0].lower() in words.SURE_STARTERS
    return is_full or len(found) > 6 or not (starts or len(below[0]) > _WIDEST_WRAP)
