"""The concepts/ table: one row for each end of an edge."""

import pyarrow as pa

from causemine.graph.concepts.aliases import Aliases
from causemine.graph.concepts.broader import broader_phrases
from causemine.graph.database import Connection
from causemine.graph.iris import concept_iri_sql
from causemine.graph.options import BuildOptions

_BATCH = 100_000
_PHRASES = pa.schema([("concept", pa.string()), ("chains", pa.list_(pa.list_(pa.string())))])


def concepts_sql(database: Connection, options: BuildOptions) -> str:
    """A query for concepts/, over the views `claims` and `edges` and some tables that this makes."""
    database.execute("""
        CREATE TABLE degrees AS
        SELECT concept, sum(mentions)::BIGINT AS mentions,
               count_if(incoming)::BIGINT AS in_degree, count_if(NOT incoming)::BIGINT AS out_degree
        FROM (SELECT cause AS concept, mentions, false AS incoming FROM edges
              UNION ALL SELECT effect, mentions, true FROM edges)
        GROUP BY concept
    """)
    _count_wordings(database)
    _link_broader(database)
    database.register("preferred", _preferred(options.aliases))
    return f"""
    SELECT concept, {concept_iri_sql(options.base_iri, "concept")} AS iri,
           coalesce(preferred.label, labels.label) AS label,
           list_sort(list_distinct(list_concat(wordings, preferred.aliases, []))) AS aliases,
           coalesce(broader, []) AS broader, coalesce(exact_match, []) AS exact_match, mentions, in_degree, out_degree
    FROM degrees JOIN labels USING (concept) LEFT JOIN others USING (concept) LEFT JOIN links USING (concept)
         LEFT JOIN preferred USING (concept)
    ORDER BY concept
    """


def _count_wordings(database: Connection) -> None:
    database.execute(r"""
        CREATE TABLE wordings AS
        SELECT concept, trim(regexp_replace(wording, '\s{2,}|[^\S ]', ' ', 'g')) AS wording, count(*) AS uses
        FROM (SELECT cause_concept AS concept, cause AS wording FROM claims WHERE status <> 'denied'
              UNION ALL SELECT effect_concept, effect_wording FROM claims WHERE status <> 'denied')
        GROUP BY ALL;

        CREATE TABLE labels AS
        SELECT concept, max(wording) AS label
        FROM wordings JOIN (SELECT concept, max(uses) AS uses FROM wordings GROUP BY concept) USING (concept, uses)
        GROUP BY concept;

        CREATE TABLE others AS
        SELECT concept, list(wording) AS wordings FROM wordings WHERE lower(wording) <> concept GROUP BY concept;

        DROP TABLE wordings
    """)


def _link_broader(database: Connection) -> None:
    database.execute("CREATE TABLE phrases (concept VARCHAR, chain INTEGER, step INTEGER, phrase VARCHAR)")
    with database.cursor() as reading:
        for batch in reading.sql("SELECT concept FROM degrees WHERE ' ' IN concept").to_arrow_reader(_BATCH):
            chains = [broader_phrases(concept) for concept in batch["concept"].to_pylist()]
            database.register("batch", pa.table([batch["concept"], chains], schema=_PHRASES))
            database.execute("""
                INSERT INTO phrases SELECT concept, chain, generate_subscripts(steps, 1), unnest(steps)
                FROM (SELECT concept, generate_subscripts(chains, 1) AS chain, unnest(chains) AS steps FROM batch)
            """)
    database.execute("""
        CREATE TABLE links AS
        SELECT concept, list_sort(list_distinct(list(phrase))) AS broader
        FROM (SELECT concept, arg_min(phrase, step) AS phrase
              FROM phrases WHERE phrase IN (SELECT concept FROM degrees) GROUP BY concept, chain)
        GROUP BY concept;

        DROP TABLE phrases
    """)


def _preferred(aliases: Aliases) -> pa.Table:
    wordings: dict[str, list[str]] = {concept: [] for concept in aliases.labels}
    for wording, concept in aliases.concepts.items():
        if wording != concept:
            wordings[concept].append(wording)
    texts = pa.list_(pa.string())
    return pa.table(
        {
            "concept": pa.array(aliases.labels.keys(), pa.string()),
            "label": pa.array(aliases.labels.values(), pa.string()),
            "aliases": pa.array(wordings.values(), texts),
            "exact_match": pa.array((aliases.iris.get(concept, []) for concept in aliases.labels), texts),
        }
    )
