"""Why the run of drug_safety.py lacks some of the curators' pairs: a count of each kind, and a sample to read.

python examples/drug_safety_misses.py PUBTATOR_FILE RUN [SAMPLE_SIZE]
"""

import random
import sys
from collections import defaultdict
from pathlib import Path

import pyarrow.parquet as pq
from drug_safety import MESH, found_pairs, read_abstracts, read_labels

from causemine.pipeline.readers import Source
from causemine.pipeline.sentences import split_sentences


def read_places(corpus, abstracts):
    """Where each abstract mentions each MeSH entry. Our text has one more character after the title."""
    places = defaultdict(list)
    for _, line in Source(corpus).lines():
        match line.rstrip("\n").split("\t"):
            case [pmid, start, end, _, _, entries, *_]:
                shift = int(start) > len(abstracts[pmid]["title"])
                for entry in entries.split("|"):
                    places[pmid, MESH + entry].append((int(start) + shift, int(end) + shift))
    return places


def touches(places, start, end):
    return any(first < end and start < last for first, last in places)


def kind_of_miss(text, claims, chemical, disease):
    linking = [
        claim
        for claim in claims
        if touches(chemical, claim["cause_start"], claim["cause_end"])
        and touches(disease, claim["effect_start"], claim["effect_end"])
    ]
    for claim in linking:
        if claim["edge_relation"] == "causes" and claim["status"] != "denied":
            return "claim found, but not grounded", f"{claim['cause_concept']} → {claim['effect_concept']}"
    if linking:
        return "claim found, with another relation or denied", linking[0]["sentence"]
    for start, end in split_sentences(text):
        if touches(chemical, start, end) and touches(disease, start, end):
            return "in one sentence, but no claim links them", text[start:end]
    return "never in one sentence", text.partition("\n")[0]


def main(corpus, run, sample_size="0"):
    abstracts = {abstract["id"]: abstract for abstract in read_abstracts(Source(corpus))}
    places, (mentions, curated) = read_places(corpus, abstracts), read_labels(Path(corpus))
    claims, misses = defaultdict(list), defaultdict(list)
    for claim in pq.read_table(f"{run}/claims").to_pylist():
        claims[claim["doc_id"]].append(claim)
    for pmid, chemical, disease in sorted(curated - found_pairs(run, mentions, most_steps=9)):
        kind, text = kind_of_miss(abstracts[pmid]["text"], claims[pmid], places[pmid, chemical], places[pmid, disease])
        misses[kind].append(f"{pmid} {chemical.removeprefix(MESH)} {disease.removeprefix(MESH)}: {text}")
    for kind, rows in sorted(misses.items()):
        print(f"{len(rows):>4} {kind}")
        for row in random.Random(1).sample(rows, min(int(sample_size), len(rows))):
            print(f"     {row}")


if __name__ == "__main__":
    main(*sys.argv[1:])
