"""What the RDF says about concepts, edges, their evidence and its documents. docs/rdf.md describes it."""

from collections.abc import Collection
from typing import IO

from causemine.graph.database import Connection, text_chunks
from causemine.graph.iris import concept_iri_sql
from causemine.graph.rdf_syntax import Node, Property, Sql, Syntax, closing, full_iri, nodes_sql, opening
from causemine.graph.schema import EDGE_COUNTS, RELATIONS
from causemine.graph.scores import FIRM, SENTENCE_KEY

EVIDENCE_PER_EDGE = 3
_OFFSETS = (("sentence", "start"), ("cause", "start"), ("cause", "end"), ("effect", "start"), ("effect", "end"))


def write_rdf(
    database: Connection,
    file: IO[bytes],
    base_iri: str,
    syntax: Syntax = "turtle",
    *,
    edges: str = "edges",
    concepts: str = "concepts",
    claims: str = "claims",
    predicates: Collection[str] | None = None,
) -> None:
    """Write the rows of the named tables or views. Of the claims, only the best few for each edge are written.

    With `predicates`, which are full IRIs, other triples are left out, but for those of the vocabulary.
    """
    of_concept, of_edge, of_evidence, of_document = (_with_only(predicates, nodes) for nodes in _nodes(base_iri))
    if of_evidence or of_document:
        _choose_evidence(database, edges, claims)
    evidence = f"{claims} WHERE hash(edge_id, claim_id) IN (FROM rdf_evidence)"
    documents = f"(SELECT DISTINCT source, position, doc_id, title, url FROM {evidence})"
    file.write(opening(syntax))
    for nodes, table in ((of_concept, concepts), (of_edge, edges), (of_evidence, evidence), (of_document, documents)):
        if nodes:
            file.writelines(text_chunks(database, nodes_sql(nodes, table, syntax)))
    file.write(closing(syntax))
    database.execute("DROP TABLE IF EXISTS rdf_evidence")


def all_predicates() -> list[str]:
    """Those that `write_rdf` can leave out."""
    return sorted({full_iri(each.predicate) for nodes in _nodes("") for node in nodes for each in node.properties})


def _with_only(predicates: Collection[str] | None, nodes: list[Node]) -> list[Node]:
    return [
        Node(iri, kept)
        for iri, properties in nodes
        if (kept := [each for each in properties if predicates is None or full_iri(each.predicate) in predicates])
    ]


def _choose_evidence(database: Connection, edges: str, claims: str) -> None:
    """Most edges have one claim, so only the others' claims are ranked. Hashes keep the joins small."""

    def stating(condition: str) -> str:
        wanted = f"SELECT hash(edge_id) FROM {edges} WHERE {condition}"
        return f"{claims} WHERE status <> 'denied' AND hash(edge_id) IN ({wanted})"

    best = "ORDER BY hedged, confidence DESC, claim"
    database.execute(f"""
        CREATE OR REPLACE TEMP TABLE rdf_evidence AS
        SELECT claim FROM (
            FROM (SELECT hash(edge_id) AS edge, hash(edge_id, claim_id) AS claim, {SENTENCE_KEY} AS sentence,
                         status = 'hedged' AS hedged, confidence
                  FROM {stating("mentions > 1")})
            QUALIFY row_number() OVER (PARTITION BY edge, sentence {best}) = 1
        ) QUALIFY row_number() OVER (PARTITION BY edge {best}) <= {EVIDENCE_PER_EDGE};

        INSERT INTO rdf_evidence SELECT hash(edge_id, claim_id) FROM {stating("mentions = 1")}
    """)


def _nodes(base: str) -> list[list[Node]]:
    """For a row of the concepts, of the edges, of the evidence and of its documents."""
    concept, item, cause, effect = (
        [Sql(concept_iri_sql(base, name))] for name in ("concept", "item", "cause", "effect")
    )
    edge, claim = [f"{base}edge/", Sql("edge_id")], [f"{base}claim/", Sql("url_encode(claim_id)")]
    document = [f"{base}document/", Sql("left(md5(source), 20)"), "/", Sql("position")]
    of_concept = [
        Property("rdf:type", "name", ["skos:Concept"]),
        _text("rdfs:label", "concept"),
        _text("skos:prefLabel", "label"),
        Property("skos:altLabel", "text", [Sql("item")], each="list_filter(aliases, lambda alias: alias <> label)"),
        Property("skos:broader", "iri", item, each="broader"),
        Property("skos:exactMatch", "iri", [Sql("item")], each="exact_match"),
    ]
    of_edge = [
        Property("rdf:type", "name", ["rdf:Statement"]),
        Property("rdf:subject", "iri", cause),
        Property("rdf:predicate", "name", ["cm:", Sql("relation")]),
        Property("rdf:object", "iri", effect),
        _text("cm:status", "status"),
        *(Property(f"cm:{name}", "integer", [Sql(name)]) for name in EDGE_COUNTS),
        Property("cm:score", "double", [Sql("score")]),
        Property("cm:strength", "double", [Sql("strength")], when="strength IS NOT NULL"),
    ]
    direct = [Property(f"cm:{name}", "iri", effect, when=f"relation = '{name}' AND {FIRM}") for name in RELATIONS]
    of_claim = [
        _text("cm:sentence", "sentence"),
        _text("cm:status", "status"),
        Property("cm:confidence", "double", [Sql("confidence")]),
        *(Property(f"cm:{side}{end.title()}", "integer", [Sql(f"{side}_{end}")]) for side, end in _OFFSETS),
        Property("prov:wasDerivedFrom", "iri", document),
    ]
    of_document = [
        Property("rdf:type", "name", ["prov:Entity"]),
        # RDF gets published, so it shows no folder: a path may name a user, a client or a bucket.
        _text("dcterms:source", "parse_filename(source)"),
        _text("dcterms:identifier", "doc_id", optional=True),
        _text("dcterms:title", "title", optional=True),
        _text("cm:url", "url", optional=True),
    ]
    return [
        [Node(concept, of_concept)],
        [Node(edge, of_edge), Node(cause, direct)],
        [Node(edge, [Property("cm:evidence", "iri", claim)]), Node(claim, of_claim)],
        [Node(document, of_document)],
    ]


def _text(predicate: str, column: str, *, optional: bool = False) -> Property:
    return Property(predicate, "text", [Sql(column)], when=f"{column} IS NOT NULL" if optional else None)
