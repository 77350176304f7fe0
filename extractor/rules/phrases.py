"""From a word in a dependency parse to the noun phrases that it stands for."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from spacy.tokens import Span, Token

NOUNS = ("NOUN", "PROPN")
MODIFIERS = ("det", "amod", "compound", "nmod", "nummod", "poss")
# "A number of deaths" is about deaths.
QUANTITIES = {"amount", "deal", "form", "kind", "lot", "majority", "number", "part", "portion", "range", "series"}
QUANTITIES |= {"sort", "type", "variety", "case", "percent", "%", "half", "all", "many", "most", "much", "one", "some"}


def children(word: Token, *dependencies: str) -> list[Token]:
    return [child for child in word.children if child.dep_ in dependencies]


def objects_of(word: Token, preposition: str) -> list[Token]:
    marks = [mark for mark in children(word, "prep", "agent", "dative") if mark.lower_ == preposition]
    return [found for mark in marks for found in children(mark, "pobj", "pcomp")]


def are_relative(words: Iterable[Token]) -> bool:
    """True of no words too, as a relative clause can leave its pronoun out."""
    return all(word.tag_ in ("WDT", "WP") for word in words)


def subjects(verb: Token) -> list[Token]:
    """Also those that the verb shares with an earlier one, and the noun that its clause describes."""
    own = children(verb, "nsubj", "nsubjpass", "csubj")
    if verb.dep_ in ("relcl", "acl") and are_relative(own):
        return [verb.head]
    if not own and verb.dep_ in ("conj", "xcomp", "advcl", "acomp"):
        return children(verb.head, "dobj") * (verb.dep_ == "xcomp") or subjects(verb.head)
    return own


def noun_before(word: Token) -> list[Token]:
    """The noun that ends just before the word and its auxiliaries, wherever the parser has attached them."""
    for earlier in reversed(word.doc[: word.i]):
        if earlier.pos_ not in ("AUX", "ADV") and earlier.tag_ not in (",", "WDT"):
            return [earlier] if earlier.pos_ in NOUNS else []
    return []


def noun_after(word: Token) -> list[Token]:
    for later in word.doc[word.i + 1 :]:
        if later.pos_ in NOUNS and later.dep_ not in MODIFIERS:
            return [later]
        if later.pos_ not in (*NOUNS, "DET", "ADJ", "NUM") and later.dep_ not in MODIFIERS:
            break
    return []


def phrases(heads: Iterable[Token], cue: Token) -> list[Span]:
    """One for each member of each head's list, with its article and the modifiers before it. None crosses the cue."""
    found = []
    for head in heads:
        for member in sorted([head, *head.conjuncts]):
            if (member.i < cue.i) != (head.i < cue.i) or member == cue:
                continue
            if member.lemma_.lower() in QUANTITIES and (counted := objects_of(member, "of")):
                found += phrases(counted, cue)
            elif member.pos_ in NOUNS or member.tag_ == "VBG" or (member.pos_ == "ADJ" and member != head):
                start = min([member.i, *(word.left_edge.i for word in children(member, *MODIFIERS))])
                found.append(member.doc[max(start, cue.i + 1) if member.i > cue.i else start : member.i + 1])
    return found
