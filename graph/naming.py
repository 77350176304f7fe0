"""From the tagger's full output to the claims of a graph."""

import pyarrow as pa
import pyarrow.compute as pc

from causemine.graph.options import BuildOptions


def name_claims(tagged: pa.Table, options: BuildOptions) -> pa.Table:
    """Keep the confident claims with no vague side, and add their concepts. Any slice of rows will do."""
    kept = pc.and_not(pc.greater_equal(tagged["confidence"], options.min_confidence), tagged["vague"])
    claims = tagged.filter(kept).drop_columns(["vague", "acronyms"])
    for name, column in (
        ("cause_concept", pc.utf8_lower(claims["cause"])),
        ("effect_concept", pc.utf8_lower(claims["effect"])),
        ("effect_wording", claims["effect"]),
        ("edge_relation", claims["relation"]),
    ):
        claims = claims.append_column(name, column)
    return claims
