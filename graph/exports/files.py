"""Write an export whole or not at all, in the format of its file's ending."""

import os
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from causemine.graph.errors import GraphError
from causemine.graph.exports.gexf import write_gexf
from causemine.graph.exports.label_studio import write_tasks
from causemine.graph.exports.subgraph import select_subgraph
from causemine.graph.exports.svg import write_svg
from causemine.graph.exports.tabular import write_csv, write_neo4j
from causemine.graph.graphml import write_graphml
from causemine.graph.layout import (
    GRAPHML_FILE,
    MANIFEST,
    PRIVATE_FOLDER,
    RDF_FILE,
    TABLES,
)
from causemine.graph.queries.concepts import Family, families_named
from causemine.graph.queries.tables import Tables
from causemine.graph.rdf import write_rdf
from causemine.graph.rdf_syntax import Syntax

RDF_SYNTAXES: dict[str, Syntax] = {".ttl": "turtle", ".nt": "ntriples", ".jsonld": "jsonld"}
TASKS = ".json"
ENDINGS = (*RDF_SYNTAXES, ".graphml", ".gexf", ".csv", ".neo4j", ".svg", TASKS)
OWN_FILES = (*TABLES, RDF_FILE, GRAPHML_FILE, MANIFEST, PRIVATE_FOLDER)


def export(
    tables: Tables, target: Path, concepts: Sequence[str], *, narrower: bool, limit: int | None, overwrite: bool
) -> int:
    target = Path(os.path.expanduser(target))  # noqa: PTH111 - pathlib raises for a name such as ~x.csv
    ending = target.suffix.lower()
    _check(target, ending, tables.run.folder, overwrite)
    if ending == ".svg" and len(concepts) != 1:
        raise GraphError(f"{target} can show one concept's neighbourhood: give --concept once")
    if ending == TASKS and (concepts or not narrower or tables.min_score):
        raise GraphError(
            f"{target} takes sentences for Label Studio, whose claims need not be in the graph: "
            "leave out --concept, --exact and --min-score"
        )
    if ending != TASKS and limit is not None:
        raise GraphError(f"--limit counts the sentences of a {TASKS} file for Label Studio: leave it out for {target}")
    families = families_named(tables, concepts, narrower=narrower)
    with TemporaryDirectory(prefix=".causemine-", dir=target.parent) as scratch:
        draft = Path(scratch) / target.name
        if ending == TASKS:
            count = write_tasks(tables, draft, limit)
        elif ending == ".svg":
            count = write_svg(tables, families[0], draft)
        else:
            count = _write(tables, families, draft, ending)
        if draft.is_dir():
            target.mkdir(exist_ok=True)
            for file in list(draft.iterdir()):
                file.replace(target / file.name)
        else:
            draft.replace(target)
    return count


def _check(target: Path, ending: str, run: Path, overwrite: bool) -> None:
    if ending not in ENDINGS:
        raise GraphError(f"{target} does not name a format: end it in one of {', '.join(ENDINGS)}")
    if not target.parent.is_dir():
        raise GraphError(f"the folder {target.parent} does not exist: make it first")
    if any(target.resolve().is_relative_to(run / own) for own in OWN_FILES):
        raise GraphError(f"{target} is a part of the run: export to another place")
    if target.exists() and not overwrite:
        raise GraphError(f"{target} exists: give another name, or --overwrite")


def _write(tables: Tables, families: Sequence[Family], path: Path, ending: str) -> int:
    ends = " OR ".join(family.holds(side) for family in families for side in ("cause", "effect"))
    part = select_subgraph(tables, ends or None)
    if ending == ".csv":
        write_csv(tables, part, path)
    elif ending == ".neo4j":
        write_neo4j(tables, part, path)
    elif ending == ".gexf":
        write_gexf(tables, part, path)
    else:
        with path.open("wb") as file:
            if ending == ".graphml":
                write_graphml(tables.database, file, edges=part.edges, concepts=part.concepts)
            else:
                write_rdf(tables.database, file, tables.run.base_iri, syntax=RDF_SYNTAXES[ending], **part._asdict())
    return tables.count(part.edges)
