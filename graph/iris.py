"""The IRIs that a graph uses."""

from causemine.graph.sql import sql_text

DEFAULT_BASE_IRI = "urn:causemine:"
VOCABULARY = "urn:causemine:vocab:"
PREFIXES = {
    "cm": VOCABULARY,
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "prov": "http://www.w3.org/ns/prov#",
    "owl": "http://www.w3.org/2002/07/owl#",
    "dcterms": "http://purl.org/dc/terms/",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
    "wdt": "http://www.wikidata.org/prop/direct/",
    "biolink": "https://w3id.org/biolink/vocab/",
}


def is_iri(text: str) -> bool:
    """Whether Oxigraph, which is stricter than rdflib, takes the text as an absolute IRI."""
    from pyoxigraph import NamedNode

    try:
        NamedNode(text)
    except ValueError:
        return False
    return True


def concept_iri_sql(base_iri: str, concept: str) -> str:
    """SQL for the IRI of the concept in a column."""
    return f"({sql_text(f'{base_iri}concept/')} || url_encode({concept}))"
