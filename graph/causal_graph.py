"""A finished run, for Python users."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

import pyarrow as pa

from causemine.graph.exports import libraries
from causemine.graph.queries.asking import ask
from causemine.graph.queries.concepts import families_named
from causemine.graph.queries.evidence import evidence
from causemine.graph.queries.paths import paths
from causemine.graph.queries.run import open_run
from causemine.graph.queries.search import search
from causemine.graph.queries.stats import stats
from causemine.graph.queries.tables import Filters, Tables, open_tables

if TYPE_CHECKING:
    import networkx
    import rdflib


class CausalGraph:
    """The graph in a run folder. Each call reads the run as it then is, and threads may share the object.

    Every method takes the filters `relation` (one or several), `min_score` and `where` (an SQL condition on the
    documents, in which alone the edges are then counted). With `narrower`, "drought" includes "severe drought".
    Queries return Arrow tables, and `notes_of` gives the remarks on one. docs/queries.md lists their columns.
    """

    def __init__(self, run: str | Path) -> None:
        self.folder = open_run(run).folder

    def __repr__(self) -> str:
        return f"CausalGraph({str(self.folder)!r})"

    @property
    def manifest(self) -> dict[str, Any]:
        return open_run(self.folder).manifest

    def causes(
        self, concept: str, *, narrower: bool = True, limit: int | None = 20, **filters: Unpack[Filters]
    ) -> pa.Table:
        """The edges of all relations into a concept, best first, each with a sentence."""
        with self._open(filters) as tables:
            return ask(tables, concept, "cause", narrower=narrower, limit=limit)

    def effects(
        self, concept: str, *, narrower: bool = True, limit: int | None = 20, **filters: Unpack[Filters]
    ) -> pa.Table:
        """The edges of all relations out of a concept, best first, each with a sentence."""
        with self._open(filters) as tables:
            return ask(tables, concept, "effect", narrower=narrower, limit=limit)

    def search(self, words: str, *, limit: int | None = 20, **filters: Unpack[Filters]) -> pa.Table:
        """The concept that the words name, then the commonest of those with words that start so."""
        with self._open(filters) as tables:
            return search(tables, words, limit)

    def evidence(
        self, cause: str, effect: str, *, narrower: bool = True, limit: int | None = 20, **filters: Unpack[Filters]
    ) -> pa.Table:
        """The distinct sentences for and against a pair, up to `limit` for each relation and stance.

        Narrower concepts are used only where no sentence is about the pair itself.
        """
        with self._open(filters) as tables:
            return evidence(tables, cause, effect, narrower=narrower, limit=limit)

    def paths(
        self,
        start: str,
        end: str,
        *,
        max_steps: int = 3,
        tentative: bool = False,
        narrower: bool = True,
        limit: int = 10,
        **filters: Unpack[Filters],
    ) -> pa.Table:
        """Chains ranked by the product of their edges' scores. `tentative` admits only hedged and refuted edges too."""
        with self._open(filters) as tables:
            first, last = families_named(tables, [start, end], narrower=narrower)
            return paths(tables, first, last, max_steps=max_steps, tentative=tentative, limit=limit)

    def stats(self, *, limit: int | None = 10, **filters: Unpack[Filters]) -> pa.Table:
        """Rows whose `kind` is count, hub, contested or loop, with up to `limit` of each of the last three."""
        with self._open(filters) as tables:
            return stats(tables, limit)

    def sparql(self, query: str, **filters: Unpack[Filters]) -> pa.Table:
        """The answer to a SPARQL query, in which the vocabulary's prefixes need no declaration."""
        from causemine.graph.queries.sparql import sparql

        return sparql(open_run(self.folder), query, filters)

    def export(
        self,
        file: str | Path,
        *,
        concept: str | Sequence[str] | None = None,
        narrower: bool = True,
        limit: int | None = None,
        overwrite: bool = False,
        **filters: Unpack[Filters],
    ) -> int:
        """Write the graph, or the edges at the given concepts, in the format of the file's ending. Counts the edges.

        A .json file gets the `limit` least certain sentences, 500 by default, as Label Studio tasks, and counts those.
        """
        from causemine.graph.exports.files import export

        named = [concept] if isinstance(concept, str) else concept or []
        with self._open(filters) as tables:
            return export(tables, Path(file), named, narrower=narrower, limit=limit, overwrite=overwrite)

    def to_networkx(self, **filters: Unpack[Filters]) -> "networkx.MultiDiGraph":
        """Concepts as nodes, and edges keyed by their relation, with their tables' columns as attributes."""
        with self._open(filters) as tables:
            return libraries.to_networkx(tables)

    def to_rdflib(self, **filters: Unpack[Filters]) -> "rdflib.Graph":
        """The triples of graph.ttl."""
        return libraries.to_rdflib(open_run(self.folder), filters)

    def _open(self, filters: Filters) -> AbstractContextManager[Tables]:
        return open_tables(open_run(self.folder), filters)
