"""Which of the causes or effects in a list only repeat another, and which say little."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from causemine.graph.concepts.broader import broader_phrases

# "Risk" does not say of what, and "mutation in this gene" needs its document. For DuckDB, which matches with RE2.
SAYS_LITTLE = (
    "^(?:(?:adverse|negative|serious|significant|other|many|several|further) )?"
    "(?:change|consequence|effect|factor|impact|issue|outcome|problem|result|risk)$"
    r"|(?:^| )(?:this|these)(?: |$)"
)
_FILLER = re.compile(r"\b(?:change|fluctuation) in | level$")


class Answer(NamedTuple):
    concept: str
    relation: str
    sentences: int
    documents: int
    asserted: int  # the sentences of its best edge that is asserted and undisputed


def find_repeats(answers: list[Answer]) -> dict[tuple[str, str], str]:
    """For each concept and relation that only repeats a plainer answer, that answer.

    One sentence on "chronic hypertension" adds little to several on "hypertension". One word may be far too general
    ("cancer") to speak for others without such support, but a phrase seldom is.
    """
    asserted = {(answer.concept, answer.relation): answer.asserted for answer in answers}
    repeats: dict[tuple[str, str], str] = {}
    # A plainer phrase is shorter, so it is settled first.
    for concept, relation, sentences, documents, _ in sorted(answers, key=lambda answer: len(answer.concept)):
        for phrase in _plainer(concept) if 1 in (sentences, documents) else ():
            support = asserted.get((phrase, relation), 0)
            if (support > 1 and sentences == 1) or (support and " " in phrase):
                repeats[concept, relation] = repeats.get((phrase, relation), phrase)
                break
    return repeats


def _plainer(concept: str) -> Iterator[str]:
    if (bare := _FILLER.sub("", concept)) != concept:
        yield bare
    for chain in broader_phrases(concept):
        yield from chain
