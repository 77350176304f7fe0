"""The concepts/ table."""

from causemine.graph.database import Connection, sql_text
from causemine.graph.options import BuildOptions


def concepts_sql(database: Connection, options: BuildOptions) -> str:
    return f"""
    SELECT concept, {sql_text(options.base_iri + "concept/")} || url_encode(concept) AS iri, concept AS label,
           []::VARCHAR[] AS aliases, []::VARCHAR[] AS broader, []::VARCHAR[] AS exact_match,
           sum(mentions)::BIGINT AS mentions, count_if(incoming)::BIGINT AS in_degree,
           count_if(NOT incoming)::BIGINT AS out_degree
    FROM (SELECT cause AS concept, mentions, false AS incoming FROM edges
          UNION ALL SELECT effect, mentions, true FROM edges)
    GROUP BY concept ORDER BY concept
    """
