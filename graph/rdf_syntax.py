"""Rows as Turtle, N-Triples or JSON-LD. DuckDB joins the strings, several times as fast as an RDF library writes."""

import json
from collections.abc import Sequence
from itertools import groupby
from typing import Literal, NamedTuple

from causemine.graph.iris import PREFIXES
from causemine.graph.sql import sql_text
from causemine.graph.vocabulary import PREFIX_LINES, VOCABULARY_TURTLE

Syntax = Literal["turtle", "ntriples", "jsonld"]


class Sql(str):
    """Among the parts of a text, one that DuckDB works out for each row."""


class Property(NamedTuple):
    predicate: str  # a prefixed name
    kind: Literal["iri", "name", "text", "integer", "double"]
    value: Sequence[str]  # its parts. A name's first is its prefix, and a text is one expression
    when: str | None = None  # SQL: the rows that have it
    each: str | None = None  # SQL: a list, whose every `item` gives a value


class Node(NamedTuple):
    iri: Sequence[str]
    properties: Sequence[Property]


def full_iri(name: str) -> str:
    prefix, local = name.split(":")
    return PREFIXES[prefix] + local


def opening(syntax: Syntax) -> bytes:
    """The start of a file, with the vocabulary."""
    turtle = (PREFIX_LINES + VOCABULARY_TURTLE).encode()
    if syntax == "turtle":
        return turtle
    from pyoxigraph import RdfFormat, parse, serialize

    written = serialize(
        parse(turtle, RdfFormat.TURTLE), format=RdfFormat.N_TRIPLES if syntax == "ntriples" else RdfFormat.JSON_LD
    )
    assert written
    return written if syntax == "ntriples" else json.dumps(json.loads(written)).removesuffix("]").encode()


def closing(syntax: Syntax) -> bytes:
    return b"\n]\n" if syntax == "jsonld" else b""


def nodes_sql(nodes: Sequence[Node], table: str, syntax: Syntax) -> str:
    """A query for one string for each row of the table."""
    subjects = ", ".join(f"{_concat(node.iri)} AS subject_{number}" for number, node in enumerate(nodes))
    parts = [part for number, node in enumerate(nodes) for part in _node(Sql(f"subject_{number}"), node, syntax)]
    return f"SELECT {_concat(parts)} FROM (SELECT *, {subjects} FROM {table})"


def _node(subject: Sql, node: Node, syntax: Syntax) -> list[str]:
    first = node.properties[0]
    if syntax == "jsonld":
        return [',\n{"@id":"', subject, '"', *(part for each in node.properties for part in _json(each)), "}"]
    if syntax == "turtle" and not (first.when or first.each):
        rest = (part for each in node.properties[1:] for part in _repeated(each, [" ;\n  ", *_pair(each, syntax)]))
        return ["<", subject, "> ", *_pair(first, syntax), *rest, " .\n"]
    triples = (_repeated(each, ["<", subject, "> ", *_pair(each, syntax), " .\n"]) for each in node.properties)
    return [part for triple in triples for part in triple]


def _pair(of: Property, syntax: Syntax) -> list[str]:
    """The predicate and the object."""
    short = syntax == "turtle"
    predicate = f"{of.predicate} " if short else f"<{full_iri(of.predicate)}> "
    if of.kind == "text":
        return [predicate, _string(of)]
    if short and of.kind in ("name", "integer"):
        return ["a " if of.predicate == "rdf:type" else predicate, *of.value]
    if of.kind in ("iri", "name"):
        return [predicate, "<", *_iri(of), ">"]
    return [predicate, '"', *of.value, '"^^', f"xsd:{of.kind}" if short else f"<{full_iri(f'xsd:{of.kind}')}>"]


def _json(of: Property) -> list[str]:
    key = f',"{full_iri(of.predicate)}":'
    if of.kind in ("iri", "name"):
        value = ['{"@id":"', *_iri(of), '"}']
    elif of.kind == "double":  # a bare 1.0 would be an integer
        value = ['{"@value":"', *of.value, f'","@type":"{full_iri("xsd:double")}"}}']
    else:
        value = [_string(of)] if of.kind == "text" else [*of.value]
    if of.each:
        return [Sql(f"if(len({of.each}) > 0, {_concat([key, '[', _joined(of.each, value, ','), ']'])}, '')")]
    return _repeated(of, [key, *value])


def _iri(of: Property) -> list[str]:
    return [full_iri(of.value[0]), *of.value[1:]] if of.kind == "name" else [*of.value]


def _string(of: Property) -> Sql:
    """A JSON string is also one of Turtle and N-Triples. The JSON functions are built into DuckDB's Python package."""
    return Sql(f"to_json({of.value[0]})::VARCHAR")


def _repeated(of: Property, parts: list[str]) -> list[str]:
    """The parts as often as a row has the property."""
    if of.each:
        return [Sql(f"if(len({of.each}) > 0, {_joined(of.each, parts, '')}, '')")]
    return [Sql(f"if({of.when}, {_concat(parts)}, '')")] if of.when else parts


def _joined(items: str, parts: list[str], separator: str) -> Sql:
    return Sql(f"array_to_string(list_transform({items}, lambda item: {_concat(parts)}), '{separator}')")


def _concat(parts: Sequence[str]) -> str:
    runs = groupby(parts, lambda part: isinstance(part, Sql))
    return f"concat({', '.join(', '.join(run) if is_sql else sql_text(''.join(run)) for is_sql, run in runs)})"
