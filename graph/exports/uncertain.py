"""The sentences that the model is least sure of, from the tagger's full output in the run's private folder."""

from collections.abc import Iterator
from typing import Any

from causemine.graph.errors import GraphError
from causemine.graph.layout import PRIVATE_FOLDER, UNITS_FOLDER
from causemine.graph.queries.tables import Tables
from causemine.graph.sql import parquet_files, parquet_sql, sql_limit, sql_list

_PLACE = "source, position, sentence_start"


def least_certain(tables: Tables, limit: int) -> Iterator[dict[str, Any]]:
    """Each distinct sentence once, with all its claims. It is as certain as its claim that is nearest to even odds."""
    folder = tables.run.folder / PRIVATE_FOLDER / UNITS_FOLDER
    shards = tables.run.manifest.get("shards", ())
    units = [parquet_files(folder / shard) for shard in shards]
    if not units or not all(units):
        raise GraphError(
            f"{tables.run.folder} lacks the tagger's output in {PRIVATE_FOLDER}/: give the folder as `mine` wrote it"
        )
    # A work unit is one row with a list of claims, and inputs may have kept different fields.
    files = parquet_sql((file for shard in units for file in shard), union_by_name=True)
    tagged = f"(SELECT unnest(claims, max_depth := 2) FROM {files})"
    chosen = tables.keep(f"""
        SELECT unnest(least) FROM (
            SELECT min(struct_pack(certainty := greatest(confidence, 1 - confidence), {_PLACE})) AS least
            FROM {tagged} SEMI JOIN {"chosen_documents" if tables.where else "documents"} USING (source, position)
            WHERE relation IN {sql_list(tables.relations)} GROUP BY sentence ORDER BY least {sql_limit(limit)}
        )
    """)
    sentences = tables.database.sql(f"""
        SELECT sentence, parse_filename(source) AS file, doc_id, certainty, list_sort(list(DISTINCT struct_pack(
            cause := [cause_start - sentence_start, cause_end - sentence_start],
            effect := [effect_start - sentence_start, effect_end - sentence_start], relation, status, vague
        ))) AS claims
        FROM {tagged} JOIN {chosen} USING ({_PLACE})
        GROUP BY {_PLACE}, sentence, doc_id, certainty ORDER BY certainty, {_PLACE}
    """)
    for batch in sentences.to_arrow_reader(4096):
        yield from batch.to_pylist()
