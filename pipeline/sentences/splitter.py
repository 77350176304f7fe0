"""One pass over the places where a sentence may end. The usual case is settled by the pattern alone."""

import re

from causemine.pipeline.sentences.line_breaks import BULLET, ends_at_line_break, holds_its_list, is_denied_list
from causemine.pipeline.sentences.stops import ends_sentence, ends_without_space

MAX_SENTENCE = 10_000  # the longest sentence that is mined; the splitter itself has no limit

# Each branch follows the one character that the scan stops at.
_CANDIDATE = r"""
    [.!?…\n•\-](?:
        (?<=[a-z]{5}\.)(?<!approx\.)(?<!essrs\.)(?P<plain>)\s++(?=[A-Z])
      | (?<=[.!?…])(?:[ ]?[.!?…](?!\w)){0,12}+["'”’)\]]{0,6}+
        (?:(?:[ ]?\[(?:\d[\d,;\ –-]{0,20}|citation\ needed|note\ \d+|[a-z])\]){1,30}+|[¹²³⁰⁴-⁹]++
          |(?<=[a-z)]{3}\.)\d{1,3}(?:[,–-]\d{1,3}){0,9}(?=\s+[A-Z]))?
        (?:(?P<stop>)\s++|(?P<glued>)(?=%s))
      | (?<=\n)%s(?P<line>)\s*+
      | (?:(?<=\s•)|(?<=\ \ -)(?=\ ))(?P<bullet>)
    )"""
# A line that starts with a small letter goes on with its sentence, unless the text has no capitals.
_WITH_CAPITALS = re.compile(_CANDIDATE % ("[A-Z]", r"(?![a-z]+[\s,.])"), re.VERBOSE)
_WITHOUT_CAPITALS = re.compile(_CANDIDATE % ("[a-z]", ""), re.VERBOSE)
_ODD_SPACE = re.compile("[\0\xa0\u2000-\u200b\u202f\u205f\u2060\u3000\ufeff\x85\u2028\u2029]")
# Web forms leave these in a field of JSON or CSV.
_BREAK_TAG = re.compile(r"<(?:br ?/?|(/?p))>", re.IGNORECASE)
_CONTEXT = 40


def split_sentences(text: str) -> list[tuple[int, int]]:
    """The start and end of each sentence, in code points. Only whitespace, <br> and <p> lie outside them.

    >>> split_sentences("Causes\\nDr. Li says E. coli causes\\nillness. Wash your hands.")
    [(0, 6), (7, 42), (43, 59)]
    """
    text = _with_plain_spaces(text).rstrip()
    lower_case = text.islower()
    spans = []
    start = len(text) - len(text.lstrip())
    for found in (_WITHOUT_CAPITALS if lower_case else _WITH_CAPITALS).finditer(text, start):
        kind, resume = found.lastgroup, found.end()
        mark = found.start()
        if kind == "plain":
            end = mark + 1
        elif kind == "stop":
            end = found.start(kind)
            if not _ends_at_stop(text, start, mark, end, resume, lower_case):
                continue
        elif kind == "glued":
            end = resume
            if not ends_without_space(text[max(start, mark - 100) : mark], text[resume : resume + _CONTEXT]):
                continue
        else:
            end = mark
            while end > start and text[end - 1].isspace():
                end -= 1
            if end <= start:
                continue
            if kind == "bullet":
                resume = mark
                if not _ends_at_bullet(text, start, end):
                    continue
            elif not ends_at_line_break(text, start, end, resume, lower_case):
                continue
        spans.append((start, end))
        start = resume
    if start < len(text):
        spans.append((start, len(text)))
    return spans


def _ends_at_stop(text: str, start: int, mark: int, end: int, resume: int, lower_case: bool) -> bool:
    before, after = text[max(start, mark - _CONTEXT) : mark], text[resume : resume + _CONTEXT]
    if not after[0].isalpha() and BULLET.match(after):
        if is_denied_list(text, start):
            return False
        if not after[0].isalnum() and after[0] != "(" and "\n" in text[end:resume]:
            return True
    if resume - end > 1 and len(before) > 4 and text.count("\n", end, resume) > 1 and not after[0].islower():
        return True
    return ends_sentence(before, text[mark:end], after, lower_case)


def _ends_at_bullet(text: str, start: int, end: int) -> bool:
    """A list flattened into one line. Where all spaces are doubled, two before a dash mean nothing."""
    around = text[max(0, end - _CONTEXT) : end + _CONTEXT]
    is_doubled = "•" not in around and not re.search(r"\S \S", around)
    return not is_doubled and not holds_its_list(text, start, end)


def _with_plain_spaces(text: str) -> str:
    """A copy of the same length, so that offsets hold."""
    if not text.isascii() or "\0" in text:
        text = _ODD_SPACE.sub(lambda odd: "\n" if odd[0] in "\x85\u2028\u2029" else " ", text)
    if "<" in text:
        text = _BREAK_TAG.sub(lambda tag: ("\n\n" if tag[1] else "\n").rjust(len(tag[0])), text)
    return text.replace("\r\n", " \n").replace("\r", "\n") if "\r" in text else text
