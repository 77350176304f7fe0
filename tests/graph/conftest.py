"""Finished run folders made from plain claims, with no model and no Beam."""

import json
import shutil
from collections import Counter
from itertools import count

import pyarrow as pa
import pytest

from causemine.graph.concepts.acronyms import acronyms_in, find_acronyms
from causemine.graph.concepts.aliases import Aliases, parse_aliases
from causemine.graph.counting import count_edges, partition_of
from causemine.graph.finishing import COUNTS_FOLDER, finish_graph
from causemine.graph.layout import (
    FORMAT_VERSION,
)
from causemine.graph.naming import name_claims
from causemine.graph.options import BuildOptions
from causemine.graph.schema import DOCUMENTS, REJECTS, TAGGED, with_meta, write_table

VERBS = {"asserted": "{}", "hedged": "possibly {}", "denied": "never {}"}


def _tag(claims):
    rows, texts = [], {}
    for number, claim in enumerate(claims):
        if isinstance(claim, dict):
            row = dict(claim)
        else:
            row = dict(zip(("cause", "relation", "effect"), claim[:3], strict=True))
            for more in claim[3:]:
                row |= more if isinstance(more, dict) else {"status": more}
        defaults = {"relation": "causes", "status": "asserted", "confidence": 0.9, "vague": []}
        row = defaults | {"source": "corpus.jsonl", "doc_id": f"doc{number}", "claim_id": f"{number:016x}"} | row
        verb = VERBS[row["status"]].format(row["relation"])
        sentence = row.setdefault("sentence", f"{row['cause']} {verb} {row['effect']}, says report {number}.")
        document = (row["source"], row["doc_id"])
        start = row["sentence_start"] = len(texts.setdefault(document, ""))
        texts[document] += sentence + " "
        row.setdefault("position", list(texts).index(document) + 1)
        for side, place in (("cause", sentence.index(row["cause"])), ("effect", sentence.rindex(row["effect"]))):
            row[f"{side}_start"], row[f"{side}_end"] = start + place, start + place + len(row[side])
        rows.append(row)
    definitions = {document: find_acronyms(text) for document, text in texts.items()}
    for row in rows:
        row["acronyms"] = acronyms_in(row["sentence"], definitions[row["source"], row["doc_id"]])
    meta = sorted({column for row in rows for column in row if column.startswith("meta_")})
    return pa.Table.from_pylist(rows, with_meta(TAGGED, meta))


def _write(table, folder, number=0):
    folder.mkdir(parents=True, exist_ok=True)
    write_table(table, folder / f"part-{number:05}.parquet")


@pytest.fixture(scope="session")
def tag():
    """Make the tagger's output from claims.

    A claim is (cause, relation, effect), then optionally a status and a dict of other columns, such as `sentence`,
    `doc_id`, `confidence`, `url` or `meta_year`; or it is one such dict. By default each has a sentence and a
    document of its own.
    """
    return _tag


@pytest.fixture(scope="session")
def make_run(tmp_path_factory):
    """Make a finished run from claims as `tag` takes them, or from its table. `aliases` is an alias file's text."""
    names = count()

    def make(claims, *, folder=None, partitions=2, aliases="", **options):
        run = folder or tmp_path_factory.mktemp("runs") / f"run{next(names)}"
        options = BuildOptions(aliases=parse_aliases(aliases.encode()) if aliases else Aliases(), **options)
        tagged = claims if isinstance(claims, pa.Table) else _tag(claims)
        named = name_claims(tagged, options)
        homes = partition_of(named, partitions)
        for number in range(partitions):
            counted, edges = count_edges(named.filter(homes == number))
            _write(counted, run / "claims", number)
            _write(edges, run / COUNTS_FOLDER, number)
        summary = finish_graph(run, options)
        shutil.rmtree(run / COUNTS_FOLDER)

        schema = with_meta(DOCUMENTS, [name for name in tagged.column_names if name.startswith("meta_")])
        kept = Counter((row["source"], row["position"]) for row in named.to_pylist())
        found = Counter((row["source"], row["position"]) for row in tagged.to_pylist())
        documents = {(row["source"], row["position"]): row for row in reversed(tagged.to_pylist())}
        rows = [row | {"sentences": found[key], "claims": kept[key]} for key, row in sorted(documents.items())]
        _write(pa.Table.from_pylist(rows, schema), run / "documents")
        _write(REJECTS.empty_table(), run / "rejects")
        manifest = {
            "format_version": FORMAT_VERSION,
            "complete": True,
            "options": {"base_iri": options.base_iri, "min_confidence": options.min_confidence, "aliases": aliases},
            "counts": {"claims": summary.claims, "edges": summary.edges, "concepts": summary.concepts},
        }
        (run / "manifest.json").write_text(json.dumps(manifest))
        return run

    return make
