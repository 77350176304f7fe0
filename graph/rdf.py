"""Stream a graph as RDF. DuckDB puts the Turtle together, and Oxigraph turns it into the other syntaxes."""

from collections.abc import Iterator
from typing import IO, Literal

from causemine.graph.database import Connection, text_chunks
from causemine.graph.iris import concept_iri_sql
from causemine.graph.scores import FIRM, SENTENCE_KEY
from causemine.graph.sql import sql_text
from causemine.graph.vocabulary import PREFIX_LINES, VOCABULARY_TURTLE

EVIDENCE_PER_EDGE = 3


def write_rdf(
    database: Connection,
    file: IO[bytes],
    base_iri: str,
    syntax: Literal["turtle", "ntriples", "jsonld"] = "turtle",
    *,
    edges: str = "edges",
    concepts: str = "concepts",
    claims: str = "claims",
) -> None:
    """Write the rows of the named tables or views. Of the claims, only the best few for each edge are written."""
    chunks = _turtle(database, base_iri, edges, concepts, claims)
    prefixes = PREFIX_LINES.encode()
    if syntax == "turtle":
        file.write(prefixes)
        file.writelines(chunks)
        return

    from pyoxigraph import RdfFormat, parse, serialize

    # A chunk is whole statements with no blank node, so it parses alone.
    triples = (quad.triple for chunk in chunks for quad in parse(prefixes + chunk, RdfFormat.TURTLE))
    serialize(triples, file, {"ntriples": RdfFormat.N_TRIPLES, "jsonld": RdfFormat.JSON_LD}[syntax])


def _turtle(database: Connection, base: str, edges: str, concepts: str, claims: str) -> Iterator[bytes | memoryview]:
    yield VOCABULARY_TURTLE.encode()
    yield from text_chunks(database, f"SELECT {_concept(base)} FROM {concepts}")
    yield from text_chunks(database, f"SELECT {_edge(base)} FROM {edges}")
    _choose_evidence(database, edges, claims)
    evidence = f"{claims} WHERE hash(edge_id, claim_id) IN (FROM rdf_evidence)"
    yield from text_chunks(database, f"SELECT {_evidence(base)} FROM {evidence}")
    documents = f"SELECT DISTINCT source, position, doc_id, title, url FROM {evidence}"
    yield from text_chunks(database, f"SELECT {_document(base)} FROM ({documents})")
    database.execute("DROP TABLE rdf_evidence")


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


def _concept(base: str) -> str:
    def each(values: str, predicate: str, term: str) -> str:
        lines = f"list_transform({values}, lambda item: concat(' ;\n  {predicate} ', {term}))"
        return f"if(len({values}) > 0, array_to_string({lines}, ''), '')"

    return f"""concat(
        {_concept_node(base, "concept")}, ' a skos:Concept ; rdfs:label ', {_literal("concept")},
        ' ; skos:prefLabel ', {_literal("label")},
        {each("list_filter(aliases, lambda alias: alias <> label)", "skos:altLabel", _literal("item"))},
        {each("broader", "skos:broader", _concept_node(base, "item"))},
        {each("exact_match", "skos:exactMatch", "'<', item, '>'")}, ' .\n')"""


def _edge(base: str) -> str:
    cause, effect = _concept_node(base, "cause"), _concept_node(base, "effect")
    return f"""concat(
        {_node(base, "edge/", "edge_id")}, ' a rdf:Statement ;\n  rdf:subject ', {cause},
        ' ; rdf:predicate cm:', relation, ' ; rdf:object ', {effect}, ' ;\n  cm:status "', status,
        '" ; cm:mentions ', mentions, ' ; cm:sentences ', sentences, ' ; cm:documents ', documents,
        ' ; cm:hedged ', hedged, ' ; cm:denied ', denied, ' ;\n  cm:score ', {_double("score")},
        ' ; cm:strength ' || {_double("strength")}, ' .\n',
        if({FIRM}, concat({cause}, ' cm:', relation, ' ', {effect}, ' .\n'), ''))"""


def _evidence(base: str) -> str:
    claim = _node(base, "claim/", "url_encode(claim_id)")
    return f"""concat(
        {_node(base, "edge/", "edge_id")}, ' cm:evidence ', {claim}, ' .\n',
        {claim}, ' cm:sentence ', {_literal("sentence")},
        ' ;\n  cm:status "', status, '" ; cm:confidence ', {_double("confidence")},
        ' ; cm:sentenceStart ', sentence_start,
        ' ;\n  cm:causeStart ', cause_start, ' ; cm:causeEnd ', cause_end,
        ' ; cm:effectStart ', effect_start, ' ; cm:effectEnd ', effect_end,
        ' ;\n  prov:wasDerivedFrom ', {_document_node(base)}, ' .\n')"""


def _document(base: str) -> str:
    """RDF gets published, so it shows no folder: a path may name a user, a client or a bucket."""
    return f"""concat(
        {_document_node(base)}, ' a prov:Entity ; dcterms:source ', {_literal("parse_filename(source)")},
        ' ; dcterms:identifier ' || {_literal("doc_id")}, ' ;\n  dcterms:title ' || {_literal("title")},
        ' ;\n  cm:url ' || {_literal("url")}, ' .\n')"""


def _node(base: str, kind: str, name: str) -> str:
    """Arguments for concat(), as are the two below."""
    return f"{sql_text(f'<{base}{kind}')}, {name}, '>'"


def _concept_node(base: str, column: str) -> str:
    return f"'<', {concept_iri_sql(base, column)}, '>'"


def _document_node(base: str) -> str:
    return _node(base, "document/", "left(md5(source), 20), '/', position")


def _literal(column: str) -> str:
    """A JSON string is also a Turtle string. The JSON functions are built into DuckDB's Python package."""
    return f"to_json({column})::VARCHAR"


def _double(column: str) -> str:
    """Null for null, so that `||` drops the predicate too."""
    return f"""('"' || {column} || '"^^xsd:double')"""
