"""Count claims into edges, one partition at a time."""

from zlib import crc32

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from causemine.graph.database import scratch_database
from causemine.graph.schema import EDGES
from causemine.graph.scores import edges_sql

# A partition is counted in memory. This many claims take a few hundred megabytes.
CLAIMS_PER_PARTITION = 250_000
COUNTED = EDGES.remove(EDGES.get_field_index("strength"))


def partitions_for(claims: int) -> int:
    """Small partitions keep memory flat while they are few. Many would slow every query, so then they grow."""
    return max(min(-(-claims // 20_000), 16), -(-claims // CLAIMS_PER_PARTITION), 1)


def partition_of(claims: pa.Table, partitions: int) -> np.ndarray:
    """Each claim's partition. All the claims about one pair of concepts share theirs, in any process."""

    def hashes(column: str) -> np.ndarray:
        concepts = claims[column].combine_chunks().dictionary_encode()
        distinct = np.fromiter(map(crc32, concepts.dictionary.cast(pa.binary()).to_pylist()), np.int64)
        return distinct[concepts.indices.to_numpy()]

    return (hashes("cause_concept") * 1_000_003 + hashes("effect_concept")) % partitions


def count_edges(claims: pa.Table) -> tuple[pa.Table, pa.Table]:
    """One whole partition's claims with `edge_id`, sorted as claims/ keeps them, and its edges without `strength`."""
    with scratch_database(max_threads=1, memory="1GB") as database:
        database.register("claims", claims)
        edges = database.sql(edges_sql("claims")).to_arrow_table().cast(COUNTED)

    def keys(table: pa.Table, *columns: str) -> pa.ChunkedArray:
        return pc.binary_join_element_wise(*table.select(columns).columns, "\n")

    own_edge = pc.index_in(
        keys(claims, "cause_concept", "edge_relation", "effect_concept"),
        value_set=keys(edges, "cause", "relation", "effect"),
    )
    claims = claims.append_column("edge_id", edges["edge_id"].take(own_edge))
    order = [(column, "ascending") for column in ("effect_concept", "cause_concept", "claim_id")]
    return claims.sort_by(order), edges
