"""Telling whether a document is English. In doubt it is: to drop English is worse than to mine a foreign page."""

import re

import pycld2

MIN_LETTERS = 150  # in words, which about 200 characters of prose have
_WINDOWS, _WINDOW = 4, 400
_MIN_ENGLISH_PERCENT = 25
_WORD = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]+)?")
_NOT_WORDS = re.compile(r"https?://\S+|[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufdd0-\ufdef\ufffe-\U0010ffff]")
# Common in English and rare in other languages.
_ENGLISH = re.compile(
    r"the|and|that|with|from|this|which|were|are|have|has|been|not|they|their|your?|would|should|because|cause[ds]|"
    r"when|there|after|during"
)


def is_english(text: str) -> bool:
    """False only for a text that is long enough to tell and plainly in another language."""
    if len(text) < MIN_LETTERS:
        return True
    written = _NOT_WORDS.sub(" ", _sample(text))
    sample = written.lower()
    tokens = sample.split()
    english_share = sum(1 for _ in filter(_ENGLISH.fullmatch, tokens)) / max(len(tokens), 1)
    if english_share > 0.04 and sample.isascii():
        return True
    words = _WORD.findall(sample)
    letters = "".join(words)
    if len(letters) < MIN_LETTERS * 2 / 3:
        return True
    if sum(letter > "\u036f" and not "\u1e00" <= letter <= "\u1eff" for letter in letters) > 0.7 * len(letters):
        return False  # another script
    if english_share > 0.04 or len(letters) < MIN_LETTERS:
        return True
    _, _, languages = pycld2.detect(sample, isPlainText=True, bestEffort=True)
    percent = {code: share for _, code, share, _ in languages if share}
    english = percent.pop("en", 0) + percent.pop("sco", 0)
    return english >= _MIN_ENGLISH_PERCENT or sum(percent.values()) < 50 or not _is_prose(written)


def _sample(text: str) -> str:
    """Stretches from all over the text, since it may open with a menu or a foreign quotation."""
    if len(text) <= _WINDOWS * _WINDOW:
        return text
    step = (len(text) - _WINDOW) // (_WINDOWS - 1)
    return " ".join(text[index * step : index * step + _WINDOW] for index in range(_WINDOWS))


def _is_prose(text: str) -> bool:
    """Lists of names, codes and figures look like any language."""
    words = _WORD.findall(text)
    names = sum(map(str.istitle, words)) / max(len(words), 1)
    return names < 0.55 and sum(map(len, words)) > 0.6 * len(text) and len(set(words)) >= 12
