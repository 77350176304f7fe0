"""CSV, for spreadsheets and for Neo4j's importer."""

from pathlib import Path

from pyarrow.csv import CSVWriter, WriteOptions

from causemine.graph.exports.subgraph import Subgraph
from causemine.graph.queries.tables import Tables
from causemine.graph.schema import EDGE_COUNTS, EDGES


def write_csv(tables: Tables, part: Subgraph, path: Path) -> None:
    columns = ", ".join(f"{_cell(name)} AS {name}" if name in ("cause", "effect") else name for name in EDGES.names)
    _write(
        tables,
        f"SELECT {columns} FROM {part.edges} AS edge ORDER BY score DESC, edge.effect, edge.cause, relation",
        path,
    )


def write_neo4j(tables: Tables, part: Subgraph, folder: Path) -> None:
    """Nodes are keyed by IRI, which unlike a name needs no guarding and so stays unique."""
    folder.mkdir()
    aliases = "array_to_string(list_transform(aliases, lambda alias: replace(alias, ';', ',')), ';')"
    nodes = f"""
        SELECT iri AS "iri:ID", {_cell("concept")} AS name, {_cell("label")} AS label,
               nullif({_cell(aliases)}, '') AS "aliases:string[]", mentions AS "mentions:long", 'Concept' AS ":LABEL"
        FROM {part.concepts}
    """
    _write(tables, nodes, folder / "nodes.csv")
    counts = ", ".join(f'link.{name} AS "{name}:long"' for name in EDGE_COUNTS)
    relationships = f"""
        SELECT tail.iri AS ":START_ID", head.iri AS ":END_ID", upper(relation) AS ":TYPE", edge_id, status, {counts},
               score AS "score:double", strength AS "strength:double"
        FROM (FROM {part.edges} UNION ALL BY NAME
              SELECT concept AS cause, unnest(broader) AS effect, 'broader' AS relation FROM {part.concepts}) AS link
        JOIN {part.concepts} AS tail ON tail.concept = link.cause
        JOIN {part.concepts} AS head ON head.concept = link.effect
        ORDER BY 1, 2, 3
    """
    _write(tables, relationships, folder / "relationships.csv")


def _cell(text: str) -> str:
    """Text on one line. An apostrophe keeps a spreadsheet from running it, also one that splits at semicolons."""
    return rf"regexp_replace(regexp_replace({text}, '\p{{Cc}}', ' ', 'g'), '(^|;)(\s*[=+@-])', '\1''\2', 'g')"


def _write(tables: Tables, query: str, path: Path) -> None:
    batches = tables.database.sql(query).to_arrow_reader()
    with (
        path.open("wb") as file,
        CSVWriter(file, batches.schema, write_options=WriteOptions(quoting_header="none")) as writer,
    ):
        for batch in batches:
            writer.write(batch)
