"""Candidate pairs, from the kinds of pattern that Sorgente et al. (2013) name: verbs, nouns and prepositions."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product
from typing import TYPE_CHECKING, NamedTuple

from causemine.extractor.rules.phrases import (
    NOUNS,
    are_relative,
    children,
    noun_after,
    noun_before,
    objects_of,
    phrases,
    subjects,
)

if TYPE_CHECKING:
    from spacy.tokens import Doc, Span, Token

    Match = tuple[str, list[Token], list[Token]]  # the pattern's name, and the heads of its causes and effects

VERBS = {"cause", "create", "emit", "generate", "induce", "instigate", "make", "produce", "provoke", "spark", "trigger"}
PARTICLE_VERBS = {("bring", "about"), ("bring", "on"), ("set", "off"), ("give", "off")}
TO_THE_EFFECT = {"result": "in", "lead": "to", "contribute": "to", "responsible": "for"}
FROM_THE_CAUSE = {"arise", "come", "derive", "emanate", "ensue", "originate", "radiate", "result", "stem"}
CAUSE_NOUNS = {"cause", "source", "trigger"}
EFFECT_NOUNS = {"consequence", "product", "result"}
PREPOSITIONS = [tuple(cue.split()) for cue in ("from", "after", "following", "due to", "because of", "as a result of")]


class Candidate(NamedTuple):
    pattern: str
    cause: Span
    effect: Span


def find_candidates(sentence: Doc) -> list[Candidate]:
    """Every listed cause goes with every listed effect. Of the patterns that find one pair, the first names it."""
    found: dict[tuple[int, ...], Candidate] = {}
    for cue in sentence:
        for pattern, causes, effects in (*_verb(cue), *_verb_with_preposition(cue), *_noun(cue), *_preposition(cue)):
            if _is_denied(cue):
                continue
            for cause, effect in product(phrases(causes, cue), phrases(effects, cue)):
                if cause.end <= effect.start or effect.end <= cause.start:
                    key = cause.start, cause.end, effect.start, effect.end
                    found.setdefault(key, Candidate(pattern, cause, effect))
    return list(found.values())


def _verb(cue: Token) -> Iterator[Match]:
    """C causes E; E is caused by C; the E that C causes."""
    verb = cue.lemma_.lower()
    if verb not in VERBS and not any((verb, word.lower_) in PARTICLE_VERBS for word in children(cue, "prt")):
        return
    actors = subjects(cue) or noun_before(cue)
    if cue.tag_ in ("VBN", "VBD") and (agents := objects_of(cue, "by")) and not children(cue, "dobj"):
        yield f"{verb} by", agents, actors
    elif cue.tag_ == "VBN" and (children(cue, "auxpass") or cue.dep_ == "acl"):
        yield f"{verb} from", objects_of(cue, "from"), actors
    elif cue.dep_ == "relcl" and actors != [cue.head] and are_relative(children(cue, "dobj", "ccomp")):
        yield verb, actors, [cue.head]
    else:
        in_clause = [word for clause in children(cue, "ccomp") for word in children(clause, "nsubj")]
        yield verb, actors, children(cue, "dobj") or in_clause or noun_after(cue)


def _verb_with_preposition(cue: Token) -> Iterator[Match]:
    """C leads to E; E stems from C."""
    verb = cue.lemma_.lower()
    if verb in TO_THE_EFFECT:
        yield f"{verb} {TO_THE_EFFECT[verb]}", subjects(cue) or noun_before(cue), objects_of(cue, TO_THE_EFFECT[verb])
    if verb in FROM_THE_CAUSE and cue.pos_ == "VERB":
        yield f"{verb} from", objects_of(cue, "from"), subjects(cue) or noun_before(cue)


def _noun(cue: Token) -> Iterator[Match]:
    """C is one of the causes of E; the cause of E is C; E, a result of C."""
    noun = cue.lemma_.lower()
    if noun not in CAUSE_NOUNS and noun not in EFFECT_NOUNS:
        return
    whole = _with_one_of(cue)
    same = {"attr": subjects(whole.head), "nsubj": children(whole.head, "attr"), "appos": [whole.head]}
    sides = same.get(whole.dep_, []), objects_of(cue, "of")
    yield (f"{noun} of", *sides) if noun in CAUSE_NOUNS else (f"{noun} of", *sides[::-1])


def _with_one_of(noun: Token) -> Token:
    return noun.head.head if noun.head.lower_ == "of" and noun.head.head.lower_ == "one" else noun


def _preposition(cue: Token) -> Iterator[Match]:
    """E from C; E is due to C."""
    for words in PREPOSITIONS:
        if cue.lower_ == words[0] and tuple(w.lower_ for w in cue.doc[cue.i : cue.i + len(words)]) == words:
            last = cue.doc[cue.i + len(words) - 1]
            effects = [cue.head] if cue.head.pos_ in NOUNS else children(cue.head, "dobj") or noun_before(cue)
            if not effects and len(words) > 1:
                effects = subjects(cue.head)
            yield " ".join(words), children(last, "pobj", "pcomp") or noun_after(last), effects


def _is_denied(cue: Token) -> bool:
    """Every pair is read as asserted, so a denial must not become one."""
    predicate = [cue] if cue.pos_ == "VERB" and cue.dep_ != "xcomp" else [cue, _with_one_of(cue).head]
    near = [word for part in predicate for word in part.children]
    return any(word.dep_ == "neg" for word in near) or any(
        word.lower_ in ("no", "neither") for side in near for word in children(side, "det", "preconj")
    )
