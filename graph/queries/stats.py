"""An overview of a graph: its size, hubs, contested pairs and feedback loops."""

import pyarrow as pa

from causemine.graph.queries.paths import sign_sql
from causemine.graph.queries.tables import Tables
from causemine.graph.scores import FIRM, degrees_sql
from causemine.graph.sql import sql_limit, sql_text

# Hubs give a large graph billions of loops, so they are sought among its best edges only.
LOOP_EDGES = 10_000
COLUMNS = """
    NULL::VARCHAR AS kind, NULL::VARCHAR AS name, NULL::BIGINT AS count, NULL::BIGINT AS in_degree,
    NULL::BIGINT AS out_degree, NULL::VARCHAR[] AS concepts, NULL::VARCHAR[] AS relations, NULL::BIGINT AS denied,
    NULL::VARCHAR AS sign, NULL::DOUBLE AS score
"""


def stats(tables: Tables, limit: int | None) -> pa.Table:
    edges = tables.edges()
    degrees = tables.keep(degrees_sql(edges)) if tables.filtered else "concepts"
    first = sql_limit(limit)
    sections = tables.keep(f"SELECT {COLUMNS} LIMIT 0")
    for section in (
        _counts_sql(tables, edges, degrees),
        f"""SELECT 'hub' AS kind, concept AS name, mentions AS count, in_degree, out_degree FROM {degrees}
            ORDER BY in_degree + out_degree DESC, mentions DESC, concept {first}""",
        f"{_contested_sql(edges)} {first}",
        f"{_loops_sql(tables, edges)} {first}",
    ):
        tables.rows(f"INSERT INTO {sections} BY NAME ({section})")
    return tables.answer(f"FROM {sections}")


def _counts_sql(tables: Tables, edges: str, degrees: str) -> str:
    documents = "documents SEMI JOIN chosen_documents USING (source, position)" if tables.where else "documents"
    counts = {
        "documents": tables.count(documents),
        "sentences": tables.rows(f"SELECT coalesce(sum(sentences), 0) FROM {documents}")[0][0],
        "claims": tables.count(tables.claims()),
        "concepts": tables.count(degrees),
        "edges": tables.count(edges),
    }
    for column in ("relation", "status"):
        counts |= tables.rows(f"SELECT {column} || ' edges', count(*) FROM {edges} GROUP BY 1 ORDER BY 2 DESC, 1")
    values = ", ".join(f"('count', {sql_text(name)}, {count})" for name, count in counts.items())
    return f"FROM (VALUES {values}) AS counts(kind, name, count)"


def _contested_sql(edges: str) -> str:
    """Pairs rank by the weaker side of their dispute. One denial of a thousand statements is no controversy."""
    return f"""
        SELECT 'contested' AS kind, cause || ' → ' || effect AS name, [cause, effect] AS concepts,
               list(relation ORDER BY score DESC, relation) AS relations, sum(sentences) AS count,
               max(denied) AS denied, max(score) AS score
        FROM {edges} WHERE status IN ('contested', 'refuted') GROUP BY cause, effect
        ORDER BY greatest(max(least(sentences, denied)),
                          least(max(if(relation = 'causes', sentences, 0)),
                                max(if(relation = 'reduces', sentences, 0)))) DESC, count DESC, name
    """


def _loops_sql(tables: Tables, edges: str) -> str:
    """Loops of two and three edges, each told once from its alphabetically first concept, with a sign if it has one."""
    both_ways = tables.keep("SELECT concept FROM concepts WHERE in_degree > 0 AND out_degree > 0")
    best = tables.keep(f"""
        SELECT cause, effect, relation, score FROM {edges}
        WHERE {FIRM} AND cause <> effect AND cause IN (FROM {both_ways}) AND effect IN (FROM {both_ways})
        ORDER BY score DESC, cause, effect, relation LIMIT {LOOP_EDGES}
    """)
    if tables.count(best) == LOOP_EDGES:
        tables.notes.remarks.append(f"Loops were sought among the best {LOOP_EDGES:,} edges that could be in one.")
    return f"""
        SELECT 'loop' AS kind, array_to_string(concepts, ' → ') AS name, *, {sign_sql("relations")} AS sign FROM (
            SELECT [a.cause, b.cause, a.cause] AS concepts, [a.relation, b.relation] AS relations,
                   a.score * b.score AS score
            FROM {best} AS a JOIN {best} AS b ON a.effect = b.cause AND b.effect = a.cause WHERE a.cause < a.effect
            UNION ALL
            SELECT [a.cause, b.cause, c.cause, a.cause], [a.relation, b.relation, c.relation],
                   a.score * b.score * c.score
            FROM {best} AS a JOIN {best} AS b ON a.effect = b.cause
            JOIN {best} AS c ON b.effect = c.cause AND c.effect = a.cause
            WHERE a.cause < a.effect AND c.effect < c.cause
        ) QUALIFY row_number() OVER (PARTITION BY concepts ORDER BY sign = 'affects', score DESC, relations) = 1
        ORDER BY score DESC, name
    """
