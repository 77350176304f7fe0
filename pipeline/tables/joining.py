"""Putting the pieces of long documents together again."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from operator import itemgetter
from typing import Any

import pyarrow as pa

from causemine.graph.concepts.acronyms import acronyms_in
from causemine.graph.concepts.wordings import normalise
from causemine.pipeline.errors import PipelineError

Row = dict[str, Any]
Place = tuple[str, int]  # a document's source and position
NOT_ENGLISH = "not English"
MAX_KEPT_TEXT = 400_000_000  # characters; a Parquet value ends at 2 GB
place_of = itemgetter("source", "position")


def shared_acronyms(pieces: Iterable[pa.Table]) -> dict[Place, dict[str, str]]:
    """For each document of several pieces, the acronyms on which its pieces do not disagree."""
    rows = (row for table in pieces for row in table.select(["source", "position", "acronyms"]).to_pylist())
    shared = {}
    for place, group in groupby(rows, place_of):
        if len(own := list(group)) > 1:
            meanings: dict[str, set[str]] = {}
            for acronym, expansion in (definition for row in own for definition in row["acronyms"]):
                meanings.setdefault(acronym, set()).add(expansion)
            shared[place] = {acronym: min(found) for acronym, found in meanings.items() if _agree(found)}
    return {place: definitions for place, definitions in shared.items() if definitions}


def _agree(expansions: set[str]) -> bool:
    return len(set(map(normalise, expansions))) == 1


def with_acronyms(claims: pa.Table, shared: Mapping[Place, Mapping[str, str]]) -> pa.Table:
    """The claims, also with the definitions that stand in another piece of their document."""
    if not shared:
        return claims
    rows = claims.select(["source", "position", "sentence", "acronyms"]).to_pylist()
    acronyms = [acronyms_in(row["sentence"], shared.get(place_of(row), {})) | dict(row["acronyms"]) for row in rows]
    column = claims.schema.get_field_index("acronyms")
    return claims.set_column(column, "acronyms", pa.array(acronyms, claims["acronyms"].type))


def join_pieces(pieces: Iterable[Row], claims: Mapping[Place, int]) -> Iterator[tuple[Row | None, list[Row]]]:
    """Each document's row, or None if none of it was mined, and its rejects for language."""
    for place, group in groupby(pieces, place_of):
        own = list(group)
        document = own[0]
        reject = {"source": place[0], "position": place[1], "reason": NOT_ENGLISH}
        foreign = [piece for piece in own if not piece["english"]]
        if len(foreign) == len(own):
            yield None, [reject]
            continue
        rejects = [
            reject | {"reason": f"{NOT_ENGLISH} from character {start} to {start + piece['characters']}"}
            for piece in foreign
            for start in [piece["text_start"]]
        ]
        document["claims"] = claims.get(place, 0)
        if len(own) > 1:
            document["sentences"] = sum(piece["sentences"] for piece in own)
            document["text"] = _whole_text(own)
        yield document, rejects


def _whole_text(pieces: list[Row]) -> str | None:
    if pieces[0]["text"] is None:
        return None
    if sum(piece["characters"] for piece in pieces) > MAX_KEPT_TEXT:
        raise PipelineError(
            f"a document in {pieces[0]['source']} is longer than the {MAX_KEPT_TEXT:,} characters that --keep-text "
            "can store: mine that file without it, or with --format lines"
        )
    return "".join(piece["text"] for piece in pieces)
