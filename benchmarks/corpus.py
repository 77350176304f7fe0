"""Cut benchmark inputs of a given size from a folder of `<corpus>.jsonl.gz` files."""

import gzip
import json
from collections.abc import Iterator, Mapping
from pathlib import Path

from causemine.pipeline.sentences import split_sentences

BENCH = Path(__file__).parents[2] / "shared" / "data" / "text" / "bench"
MIX = {"wikipedia_core": 2 / 3, "bbc_news": 1 / 9, "pmc_rct_abstracts": 1 / 9, "medquad_nih": 1 / 9}


def documents(folder: Path, shares: Mapping[str, float], megabytes: float) -> Iterator[dict]:
    """The first documents of each corpus, until its share of the text is reached."""
    for corpus, share in shares.items():
        left = share * megabytes * 1e6
        with gzip.open(folder / f"{corpus}.jsonl.gz") as lines:
            for line in lines:
                yield (document := json.loads(line))
                if (left := left - len(document["text"].encode())) <= 0:
                    break


def write_jsonl(records: list[dict], path: Path) -> Path:
    path.write_bytes(gzip.compress("".join(json.dumps(record) + "\n" for record in records).encode(), 1))
    return path


def sentences_of(records: list[dict]) -> list[str]:
    return [record["text"][start:end] for record in records for start, end in split_sentences(record["text"])]
