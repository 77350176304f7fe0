"""causemine's transforms between Beam's own Parquet source and text sink, then SPARQL in rdflib.

python examples/own_pipeline.py REPORTS.parquet GRAPH.nt CONCEPT
"""

import sys

import rdflib

# Imported before Beam, these keep its warning about BigQuery quiet.
from causemine.graph import normalise
from causemine.pipeline import ExtractClaims, MakeTriples

# isort: split
import apache_beam as beam

ROOT_CAUSES = """
    PREFIX cm: <urn:causemine:vocab:>
    SELECT DISTINCT ?cause ?effect ?sentence ?report {
        ?target rdfs:label ?concept .
        ?step cm:causes* ?target ; rdfs:label ?effect .
        ?source cm:causes ?step ; rdfs:label ?cause .
        ?edge rdf:subject ?source ; rdf:predicate cm:causes ; rdf:object ?step ; cm:evidence ?claim .
        ?claim cm:sentence ?sentence ; prov:wasDerivedFrom/dcterms:identifier ?report .
    } ORDER BY ?effect ?cause ?report
"""


def main(reports, graph_file, concept):
    with beam.Pipeline("FnApiRunner") as pipeline:
        (
            pipeline
            | beam.io.ReadFromParquet(reports)
            | ExtractClaims()
            | MakeTriples(base_iri="https://example.org/incidents/")
            | beam.io.WriteToText(graph_file, shard_name_template="")
        )

    graph = rdflib.Graph().parse(graph_file, format="nt")
    for row in graph.query(ROOT_CAUSES, initBindings={"concept": rdflib.Literal(normalise(concept))}):
        print(f"{row.cause} → {row.effect}: “{row.sentence}” ({row.report})")


if __name__ == "__main__":
    main(*sys.argv[1:])
