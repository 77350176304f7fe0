"""From the tagger's full output to the claims of a graph."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from causemine.graph.concepts.acronyms import expand_acronyms
from causemine.graph.concepts.folding import FOLDABLE, fold
from causemine.graph.concepts.wordings import normalise
from causemine.graph.options import BuildOptions

# Common wordings come back in every slice. The cache holds them in a few tens of megabytes.
_normalise = lru_cache(maxsize=150_000)(normalise)


def name_claims(tagged: pa.Table, options: BuildOptions) -> pa.Table:
    """Keep the confident claims with no vague side, and add their concepts. Any slice of rows will do."""
    confident = pc.greater_equal(tagged["confidence"], options.min_confidence)
    claims = tagged.filter(pc.and_(confident, pc.equal(pc.list_value_length(tagged["vague"]), 0)))
    cause, effect, relation, acronyms = (
        claims[column].combine_chunks() for column in ("cause", "effect", "relation", "acronyms")
    )
    aliases = options.aliases.concepts
    effect, relation = _fold(effect, relation, aliases)

    def concept_of(wording: str) -> str:
        concept = _normalise(wording)
        return aliases.get(concept, concept)

    added = {
        "cause_concept": _map_distinct(_spell_out(cause, acronyms), concept_of),
        "effect_concept": _map_distinct(_spell_out(effect, acronyms), concept_of),
        "effect_wording": effect,
        "edge_relation": relation,
    }
    claims = claims.drop_columns(["vague", "acronyms"])
    for name, column in added.items():
        claims = claims.append_column(name, column)
    return claims


def _map_distinct(texts: pa.Array, function: Callable[[str], str]) -> pa.Array:
    encoded = texts.dictionary_encode()
    return pa.array(map(function, encoded.dictionary.to_pylist()), pa.string()).take(encoded.indices)


def _fold(effects: pa.Array, relations: pa.Array, aliases: dict[str, str]) -> tuple[pa.Array, pa.Array]:
    """Each effect's wording without its direction, and the relation with it."""

    def fold_one(claim: str) -> str:
        relation, wording = claim.split(" ", 1)
        plain = " ".join(wording.split())
        # A user who gave the whole wording an alias takes it for a thing of its own.
        if aliases and _normalise(wording) in aliases:
            return claim
        rest, relation = fold(plain, relation)
        return claim if rest == plain else f"{relation} {rest}"

    chosen = pc.and_(pc.not_equal(relations, "reduces"), pc.match_substring_regex(effects, FOLDABLE))
    claims = pc.binary_join_element_wise(relations.filter(chosen), effects.filter(chosen), " ")
    folded = pc.split_pattern(_map_distinct(claims, fold_one), " ", max_splits=1)
    return (
        pc.replace_with_mask(effects, chosen, pc.list_element(folded, 1)),
        pc.replace_with_mask(relations, chosen, pc.list_element(folded, 0)),
    )


def _spell_out(wordings: pa.Array, acronyms: pa.MapArray) -> pa.Array:
    """The wordings with their documents' acronyms expanded."""
    defined = np.diff(acronyms.offsets.to_numpy()) > 0
    chosen = pc.and_(pa.array(defined), pc.match_substring_regex(wordings, r"[A-Z]\S*[A-Z]"))
    rows = zip(wordings.filter(chosen).to_pylist(), acronyms.filter(chosen).to_pylist(), strict=True)
    expanded = [expand_acronyms(wording, dict(definitions or ())) for wording, definitions in rows]
    return pc.replace_with_mask(wordings, chosen, pa.array(expanded, pa.string()))
