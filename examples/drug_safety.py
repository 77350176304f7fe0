"""Which chemicals cause which diseases in PubMed abstracts, grounded in MeSH and scored against curators' pairs.

python examples/drug_safety.py PUBTATOR_FILE RUN
"""

import csv
import gzip
import sys
from collections import Counter, defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

from causemine.graph import normalise
from causemine.pipeline import ReadOptions, build, mine

MESH = "http://id.nlm.nih.gov/mesh/"
# "Lithium therapy" is lithium, while "cancer therapy" is not cancer. Only a vocabulary knows which words are drugs.
EXPOSURES = ("{} therapy", "{} treatment", "{} use", "{} administration", "{} injection", "{} exposure", "use of {}")
EXPOSURES += ("administration of {}", "injection of {}", "dose of {}", "treatment with {}", "exposure to {}")
# A concept stands for its own MeSH entry or, failing that, for those of its nearest broader concepts that have one.
FOUND_PAIRS = """
    WITH RECURSIVE grounded AS (
        SELECT concept, exact_match, broader, 0 AS steps FROM concepts
        UNION SELECT grounded.concept, above.exact_match, above.broader, steps + 1
        FROM grounded JOIN concepts AS above ON list_contains(grounded.broader, above.concept)
        WHERE grounded.exact_match = [] AND steps < $most_steps
    ), mesh AS (SELECT concept, unnest(exact_match) AS iri FROM grounded)
    SELECT DISTINCT doc_id, chemical.iri, disease.iri
    FROM claims JOIN mesh AS chemical ON chemical.concept = cause_concept
                JOIN mesh AS disease ON disease.concept = effect_concept
    WHERE edge_relation = 'causes' AND status <> 'denied'
"""


def read_abstracts(source):
    """A reader for the PubTator format, in which a line `PMID|t|title` comes before `PMID|a|abstract`."""
    with source.open_text() as file:
        for line in file:
            match line.rstrip("\n").split("|", 2):
                case [_, "t", title]:
                    pass
                case [pmid, "a", abstract]:
                    yield {"id": pmid, "title": title, "text": f"{title}\n\n{abstract}"}


def read_labels(path):
    """The curators' mentions as (wording, kind, IRI), and their pairs as (PMID, chemical, disease)."""
    mentions, pairs = [], set()
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as file:
        for line in file:
            match line.rstrip("\n").split("\t"):
                case [pmid, "CID", chemical, disease]:
                    pairs.add((pmid, MESH + chemical, MESH + disease))
                case [_, _, _, wording, kind, entry, *_] if entry.isalnum():  # not -1, and not several entries
                    mentions.append((wording, kind, MESH + entry))
    return mentions, pairs


def write_aliases(mentions, path):
    """An alias file gives each wording one meaning, so an ambiguous one gets its commonest."""
    meanings = defaultdict(Counter)
    for wording, _, iri in mentions:
        meanings[normalise(wording)][iri] += 1
    wordings = defaultdict(Counter)
    for wording, _, iri in mentions:
        if iri == meanings[normalise(wording)].most_common(1)[0][0]:
            wordings[iri][wording] += 1
    with path.open("w", encoding="utf-8", newline="") as file:
        for iri, counts in wordings.items():
            preferred = counts.most_common(1)[0][0]
            csv.writer(file).writerows((wording, preferred, iri) for wording in counts)


def exposures_to(mentions):
    chemicals = [(wording, iri) for wording, kind, iri in mentions if kind == "Chemical"]
    return [(form.format(wording), "Chemical", iri) for wording, iri in chemicals for form in EXPOSURES]


def found_pairs(run, mentions, most_steps):
    database = duckdb.connect()
    for table in ("claims", "concepts"):
        database.read_parquet(f"{run}/{table}/*.parquet").create_view(table)
    kinds = {iri: kind for _, kind, iri in mentions}
    rows = database.execute(FOUND_PAIRS, {"most_steps": most_steps}).fetchall()
    return {row for row in rows if (kinds[row[1]], kinds[row[2]]) == ("Chemical", "Disease")}


def report(grounding, found, curated):
    right = len(found & curated)
    print(
        f"{grounding}: precision {right / max(len(found), 1):.2f} ({right} of {len(found)}), "
        f"recall {right / len(curated):.2f} ({right} of {len(curated)})"
    )


def main(corpus, run):
    mentions, curated = read_labels(Path(corpus))
    with TemporaryDirectory() as folder:
        write_aliases(mentions, aliases := Path(folder, "mesh.csv"))
        mine(corpus, run, reading=ReadOptions(format=read_abstracts), aliases=aliases)
        report("mentions as aliases", found_pairs(run, mentions, most_steps=0), curated)
        report("and broader links", found_pairs(run, mentions, most_steps=9), curated)
        write_aliases(mentions + exposures_to(mentions), aliases)
        build(run, aliases=aliases)  # tags nothing again
        report("and exposures", found_pairs(run, mentions, most_steps=9), curated)


if __name__ == "__main__":
    main(*sys.argv[1:])
