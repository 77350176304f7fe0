"""Which predicates a SPARQL query can match, so that the other triples need not be loaded."""

from collections.abc import Iterable, Iterator
from threading import Lock
from typing import Any

from rdflib import URIRef, Variable
from rdflib.plugins.sparql.parser import parseQuery
from rdflib.plugins.sparql.parserutils import CompValue

from causemine.graph.iris import PREFIXES

# With a base, the two libraries may resolve an IRI differently.
_MATCHES_ANY = ("DescribeQuery", "PathNegatedPropertySet", "Base")
_parsing = Lock()  # rdflib's parser is not thread-safe


def predicates_in(query: str) -> set[str] | None:
    """IRIs among which are all that can matter, or None if any triple can. Oxigraph does not show what it parsed."""
    if "\\" in query:  # the two libraries may read an escape differently
        return None
    try:
        with _parsing:
            parts = list(_parts(parseQuery(query)))
    except Exception:  # such as syntax that only Oxigraph knows
        return None
    nodes = [part for part in parts if isinstance(part, CompValue)]
    if any(map(_matches_any, nodes)):
        return None
    declared = {node.prefix or "": str(node.iri) for node in nodes if node.name == "PrefixDecl"}
    prefixes = PREFIXES | declared
    named = {prefixes[node.prefix or ""] + (node.localname or "") for node in nodes if node.name == "pname"}
    return named | {str(part) for part in parts if isinstance(part, URIRef)}


def _matches_any(node: CompValue) -> bool:
    if node.name == "TriplesBlock":
        predicates = [term for triples in node.triples for term in triples][1::3]
        return any(isinstance(predicate, Variable) for predicate in predicates)
    # A path of no steps matches every node that some triple holds.
    return node.name in _MATCHES_ANY or (node.name == "PathElt" and node.mod in ("*", "?"))


def _parts(tree: Any) -> Iterator[Any]:
    yield tree
    if isinstance(tree, Iterable) and not isinstance(tree, str):
        for branch in tree.values() if isinstance(tree, dict) else tree:
            yield from _parts(branch)
