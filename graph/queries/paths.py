"""The best causal chains from one concept to another."""

import pyarrow as pa

from causemine.graph.errors import GraphError
from causemine.graph.queries.concepts import Family
from causemine.graph.queries.tables import Tables
from causemine.graph.scores import FIRM
from causemine.graph.sql import sql_limit, sql_text

MAX_STEPS = 6
# Past three steps, hubs make the unfinished chains too many to follow, and only this many of the best go on.
BEAM = 50_000
SPARE = 10  # of these, one concept gets as many as are listed, and a few more in case some would run into themselves
EDGE = "cause, effect, relation, score"
BEST_FIRST = "ORDER BY score DESC, len(relations), concepts, relations"


def sign_sql(relations: str) -> str:
    """The relation that a list of relations amounts to: two reductions make an increase."""
    return f"""CASE WHEN list_contains({relations}, 'affects') THEN 'affects'
                    WHEN len(list_filter({relations}, lambda step: step = 'reduces')) % 2 = 1 THEN 'reduces'
                    ELSE 'causes' END"""


def paths(tables: Tables, start: Family, end: Family, *, max_steps: int, tentative: bool, limit: int) -> pa.Table:
    if not 1 <= max_steps <= MAX_STEPS:
        raise GraphError(f"a chain of {max_steps} steps is out of range: give 1 to {MAX_STEPS}")
    edges = f"(FROM {tables.edges()} WHERE {'true' if tentative else FIRM})"
    chains = _Search(tables, edges, start, end, limit).run(max_steps)
    steps = tables.keep(f"""
        SELECT place, unnest(concepts[:-2]) AS cause, unnest(concepts[2:]) AS effect, unnest(relations) AS relation,
               generate_subscripts(relations, 1) AS step
        FROM {chains}
    """)
    return tables.answer(f"""
        SELECT concepts, relations, {sign_sql("relations")} AS sign, len(relations) AS steps, score, edges
        FROM {chains} JOIN (
            SELECT place, list(struct_pack(edge_id, cause, relation, effect, status, sentences, score)
                               ORDER BY step) AS edges
            FROM {edges} JOIN {steps} USING (cause, effect, relation)
            WHERE {tables.among("effect", steps)} GROUP BY place
        ) USING (place) ORDER BY place
    """)


class _Search:
    """Finds the chains of one step, then of two, and so on.

    A chain's score is the product of its edges' scores, so it never rises as the chain grows. Once there are
    enough chains, every edge and unfinished chain that scores below the last of them is dropped. This is what
    keeps hubs cheap.
    """

    def __init__(self, tables: Tables, edges: str, start: Family, end: Family, limit: int) -> None:
        self.tables, self.edges, self.start, self.end, self.limit = tables, edges, start, end, limit
        self.ranked = f"{BEST_FIRST} {sql_limit(limit)}"

    def run(self, max_steps: int) -> str:
        tables, start, end = self.tables, self.start, self.end
        ends = tables.keep(f"""
            FROM (SELECT {EDGE}, {start.holds("cause")} AS starts, {end.holds("effect")} AS ends FROM {self.edges})
            WHERE starts OR ends
        """)
        begun = "SELECT [cause, effect] AS concepts, [relation] AS relations, score, effect AS tip"
        direct = self._one_each(f"{ends} WHERE starts AND ends AND {self._closes('cause')}", "relation")
        first = self._one_each(f"{ends} WHERE starts AND {self._inner('effect')}", "effect, relation")
        last = tables.keep(self._one_each(f"{ends} WHERE ends AND {self._inner('cause')}", "cause, relation"))
        found = tables.keep(f"{begun} FROM ({direct}) {self.ranked}")
        unfinished = tables.keep(f"{begun} FROM ({first})")
        ((best_last,),) = tables.rows(f"SELECT max(score) FROM {last}")
        cut = False
        for steps in range(2, max_steps + 1):
            if not (best_last and tables.count(unfinished)):
                break
            # What can be finished is never cut, so that up to three steps the answer is exact.
            reaching, floor = unfinished, self._floor(found)
            if steps > 2:
                leads_on = f"effect IN (SELECT cause FROM {last} WHERE score >= {floor})"
                reaching = f"({self._grow(unfinished, leads_on, self._floor(found, best_last))})"
            finished = self._extend(reaching, last, floor, self._closes("concepts[1]"))
            found = tables.keep(f"FROM (FROM {found} UNION ALL {finished}) {self.ranked}")
            if 2 < steps < max_steps:
                longer = self._grow(unfinished, "true", self._floor(found, best_last))
                beam = tables.keep(f"FROM ({longer}) {BEST_FIRST} LIMIT {BEAM}")
                unfinished = tables.keep(
                    f"FROM {beam} QUALIFY row_number() OVER (PARTITION BY tip {BEST_FIRST}) <= {self.limit + SPARE}"
                )
                cut |= tables.count(beam) == BEAM or tables.count(unfinished) < tables.count(beam)
        if cut:
            tables.notes.remarks.append("Past three steps, only the best unfinished chains were followed.")
        return tables.keep(f"SELECT *, row_number() OVER ({BEST_FIRST}) AS place FROM {found}")

    def _one_each(self, edges: str, route: str) -> str:
        """One edge for each route from or to a family: the very concept's if there is one, and else the best."""
        indirect = f"(cause <> {sql_text(self.start.concept)})::INT + (effect <> {sql_text(self.end.concept)})::INT"
        if not (self.start.members or self.end.members):
            return f"SELECT {EDGE} FROM {edges}"
        return f"""SELECT {EDGE} FROM {edges}
                   QUALIFY row_number() OVER (PARTITION BY {route}
                                              ORDER BY {indirect}, score DESC, cause, effect) = 1"""

    def _closes(self, origin: str) -> str:
        """A loop back to the start is an answer only if it was asked for."""
        return "true" if self.start.concept == self.end.concept else f"effect <> {origin}"

    def _floor(self, found: str, still_to_come: float = 1.0) -> str:
        """The score that a chain needs to make the list, with a margin for rounding."""
        ((count, lowest),) = self.tables.rows(f"SELECT count(*), min(score) FROM {found}")
        return f"{lowest / still_to_come * (1 - 1e-9) if count == self.limit else 0!r}::DOUBLE"

    def _inner(self, column: str) -> str:
        """A chain that passes through either end is only a longer telling of a shorter one."""
        return f"NOT ({self.start.holds(column)}) AND NOT ({self.end.holds(column)})"

    def _grow(self, chains: str, condition: str, floor: str) -> str:
        """The chains with one more inner step, over an edge that meets the condition."""
        edges = self.tables.keep(f"""
            FROM (SELECT {EDGE} FROM {self.edges} WHERE score >= {floor} AND {condition}
                  AND cause IN (SELECT tip FROM {chains} WHERE score >= {floor}))
            WHERE {self._inner("effect")}
        """)
        return self._extend(chains, edges, floor, "NOT list_contains(concepts, edge.effect)")

    @staticmethod
    def _extend(chains: str, edges: str, floor: str, allowed: str) -> str:
        return f"""
            SELECT list_append(concepts, edge.effect) AS concepts, list_append(relations, edge.relation) AS relations,
                   chain.score * edge.score AS score, edge.effect AS tip
            FROM {chains} AS chain JOIN {edges} AS edge ON chain.tip = edge.cause
            WHERE chain.score >= {floor} AND edge.score >= {floor} AND chain.score * edge.score >= {floor} AND {allowed}
        """
