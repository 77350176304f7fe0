"""The concepts/ table: one row for each end of an edge."""

from collections.abc import Callable, Iterator
from itertools import pairwise

import pyarrow as pa

from causemine.graph.concepts.aliases import Aliases
from causemine.graph.concepts.broader import broader_phrases
from causemine.graph.database import Connection
from causemine.graph.iris import concept_iri_sql
from causemine.graph.options import BuildOptions
from causemine.graph.scores import degrees_sql
from causemine.graph.sql import sql_text

# DuckDB cannot spill the lists that it aggregates, so concepts are put together a range at a time.
FACTS_PER_RANGE = 1_000_000
_BATCH = 100_000
_PHRASES = pa.schema([("concept", pa.string()), ("chains", pa.list_(pa.list_(pa.string())))])


def concept_queries(database: Connection, options: BuildOptions) -> Iterator[str]:
    """Queries for consecutive ranges of concepts/, from the views `claims` and `edges`. Run each before the next."""
    _collect_facts(database, options.aliases)
    database.register("preferred", _preferred(options.aliases))
    cuts = database.sql(f"SELECT DISTINCT concept FROM facts WHERE (rowid + 1) % {FACTS_PER_RANGE} = 0 ORDER BY 1")
    for first, end in pairwise(["", *(concept for (concept,) in cuts.fetchall()), None]):
        yield f"""
        SELECT concept, {concept_iri_sql(options.base_iri, "concept")} AS iri, coalesce(name, commonest) AS label,
               list_sort(list_distinct(list_concat(wordings, given, []))) AS aliases,
               list_sort(coalesce(broader, [])) AS broader, coalesce(iris, []) AS exact_match,
               mentions, in_degree, out_degree
        FROM (
            SELECT concept, max((uses, wording))[2] AS commonest,
                   list(wording) FILTER (lower(wording) <> concept) AS wordings,
                   list(parent) FILTER (parent IS NOT NULL) AS broader, sum(uses)::BIGINT AS mentions,
                   max(in_degree) AS in_degree, max(out_degree) AS out_degree
            FROM facts WHERE concept >= {sql_text(first)} {f"AND concept < {sql_text(end)}" if end else ""}
            GROUP BY concept
        ) LEFT JOIN preferred USING (concept)
        ORDER BY concept
        """
    database.execute("DROP TABLE facts")


def _collect_facts(database: Connection, aliases: Aliases) -> None:
    """Make the table `facts`, sorted by concept. Each row holds a concept's degrees, a wording or a parent."""
    database.execute(f"CREATE TABLE degrees AS SELECT * EXCLUDE (mentions) FROM ({degrees_sql('edges')})")
    _link_broader(database, aliases)
    database.execute(r"""
        CREATE TABLE facts AS FROM (
            SELECT concept, trim(regexp_replace(wording, '\s{2,}|[^\S ]', ' ', 'g')) AS wording, count(*) AS uses
            FROM (SELECT cause_concept AS concept, cause AS wording FROM claims WHERE status <> 'denied'
                  UNION ALL SELECT effect_concept, effect_wording FROM claims WHERE status <> 'denied')
            GROUP BY ALL
            UNION ALL BY NAME SELECT *, 0 AS uses FROM degrees
            UNION ALL BY NAME SELECT *, 0 AS uses FROM links
        ) ORDER BY concept;

        DROP TABLE degrees; DROP TABLE links
    """)


def _link_broader(database: Connection, aliases: Aliases) -> None:
    chains_of = _through(aliases) if aliases.concepts else broader_phrases
    database.execute("CREATE TABLE phrases (concept VARCHAR, chain INTEGER, step INTEGER, phrase VARCHAR)")
    with database.cursor() as reading:
        for batch in reading.sql("SELECT concept FROM degrees WHERE ' ' IN concept").to_arrow_reader(_BATCH):
            chains = [chains_of(concept) for concept in batch["concept"].to_pylist()]
            database.register("batch", pa.table([batch["concept"], chains], schema=_PHRASES))
            database.execute("""
                INSERT INTO phrases SELECT concept, chain, generate_subscripts(steps, 1), unnest(steps)
                FROM (SELECT concept, generate_subscripts(chains, 1) AS chain, unnest(chains) AS steps FROM batch)
            """)
    database.execute("""
        CREATE TABLE links AS
        WITH found AS MATERIALIZED (FROM phrases WHERE phrase IN (SELECT concept FROM degrees))
        SELECT DISTINCT concept, phrase AS parent
        FROM found SEMI JOIN (SELECT concept, chain, min(step) AS step FROM found GROUP BY ALL)
        USING (concept, chain, step);

        DROP TABLE phrases
    """)


def _through(aliases: Aliases) -> Callable[[str], list[list[str]]]:
    """`broader_phrases` with preferred names, so that "severe heart attack" is a "myocardial infarction"."""
    # From a preferred name, or from what is broader than one, an alias could lead round in a circle.
    above: set[str] = set()
    phrases = set(aliases.labels)
    while phrases:
        above |= phrases
        phrases = {phrase for each in phrases for chain in broader_phrases(each) for phrase in chain} - above

    def chains_of(concept: str) -> list[list[str]]:
        names = {} if concept in above else aliases.concepts
        return [[names.get(phrase, phrase) for phrase in chain] for chain in broader_phrases(concept)]

    return chains_of


def _preferred(aliases: Aliases) -> pa.Table:
    wordings: dict[str, list[str]] = {concept: [] for concept in aliases.labels}
    for wording, concept in aliases.concepts.items():
        if wording != concept:
            wordings[concept].append(wording)
    texts = pa.list_(pa.string())
    return pa.table(
        {
            "concept": pa.array(aliases.labels.keys(), pa.string()),
            "name": pa.array(aliases.labels.values(), pa.string()),
            "given": pa.array(wordings.values(), texts),
            "iris": pa.array((aliases.iris.get(concept, []) for concept in aliases.labels), texts),
        }
    )
