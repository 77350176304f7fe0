"""What companies say moved their margins, with a quotation for each, in DuckDB.

causemine mine filings/ calls/ --out RUN && python examples/margins.py RUN
"""

import sys
import textwrap

import duckdb

# Broader links lead from "adjusted gross margin" to "margin", but not from "decline in margin", whose sign differs.
DRIVERS = """
    WITH RECURSIVE margins AS (
        SELECT unnest(['margin', 'gross margin', 'operating margin', 'profit margin']) AS concept
        UNION SELECT concepts.concept FROM concepts JOIN margins ON list_contains(broader, margins.concept)
    )
    SELECT cause_concept, count(DISTINCT (source, position)) AS documents,
           unnest(arg_max(struct_pack(sentence, doc_id), (length(sentence) < 400, confidence, claim_id)))
    FROM claims
    WHERE effect_concept IN (FROM margins) AND edge_relation = $relation AND status = 'asserted'
    GROUP BY cause_concept ORDER BY documents DESC, cause_concept LIMIT 10
"""


def main(run):
    database = duckdb.connect()
    for table in ("claims", "concepts"):
        database.read_parquet(f"{run}/{table}/*.parquet").create_view(table)
    for relation, heading in (("causes", "Raised margins"), ("reduces", "Lowered margins")):
        print(heading)
        for driver, documents, sentence, doc_id in database.execute(DRIVERS, {"relation": relation}).fetchall():
            print(f"{documents:>4} {driver}")
            print(textwrap.indent(textwrap.fill(f"“{sentence}” ({doc_id})", 110), " " * 5))


if __name__ == "__main__":
    main(*sys.argv[1:])
