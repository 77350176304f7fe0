"""How well and how fast text is split into sentences. With sentencex installed, it is measured too.

python benchmarks/sentence_boundaries.py [--data ../shared/data] [--megabytes 12]
"""

import argparse
import gzip
import importlib.util
import json
import tempfile
import textwrap
import time
from itertools import accumulate
from pathlib import Path

from causemine.pipeline.language import is_english
from causemine.pipeline.readers import read_documents
from causemine.pipeline.sentences import split_sentences

FORMS = {
    "as written": str,
    "upper case": str.upper,
    "lower case": str.lower,
    "wrapped at 72": lambda text: textwrap.fill(text, 72, break_long_words=False, break_on_hyphens=False),
    "wrapped at 40": lambda text: textwrap.fill(text, 40, break_long_words=False, break_on_hyphens=False),
}
SPEED_MIX = {"wikipedia_core": 6 / 9, "bbc_news": 1 / 9, "pmc_rct_abstracts": 1 / 9, "medquad_nih": 1 / 9}


def split_with_sentencex(text):
    import sentencex

    plain = text.replace("\xa0", " ")
    return [(found["start_index"], found["end_index"]) for found in sentencex.get_sentence_boundaries("en", plain)]


def sentences_of(split, text):
    return [" ".join(words) for start, end in split(text) if (words := text[start:end].split())]


def treebank_paragraphs(path):
    paragraphs = []
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        for line in lines:
            if line.startswith("# newpar"):
                paragraphs.append([])
            elif line.startswith("# text = "):
                paragraphs[-1].append(line.removeprefix("# text = ").strip())
    return paragraphs


def inner_boundaries(sentences):
    return set(accumulate(len("".join(sentence.split())) for sentence in sentences[:-1]))


def treebank_scores(split, paragraphs, form):
    """Precision and recall of the boundaries within paragraphs, whose sentences are joined by a space."""
    right = found = wanted = 0
    for sentences in paragraphs:
        ours = inner_boundaries(sentences_of(split, form(" ".join(sentences))))
        theirs = inner_boundaries(sentences)
        right, found, wanted = right + len(ours & theirs), found + len(ours), wanted + len(theirs)
    return right / found, right / wanted


def report_accuracy(name, split, data):
    folder = data / "benchmarks" / "sentence_boundaries"
    rules = [json.loads(line) for line in (folder / "golden_rules_en.jsonl").read_text("utf-8").splitlines()]
    passed = sum(
        sentences_of(split, rule["text"]) == [" ".join(sentence.split()) for sentence in rule["sentences"]]
        for rule in rules
    )
    print(f"{name}: {passed} of {len(rules)} Golden Rules")
    paragraphs = treebank_paragraphs(folder / "en_ewt-ud-dev.conllu.gz")
    with gzip.open(data / "claims" / "dev.jsonl.gz") as lines:
        single = [json.loads(line)["text"] for line in lines]
    for label, form in FORMS.items():
        precision, recall = treebank_scores(split, paragraphs, form)
        whole = sum(len(sentences_of(split, form(text))) == 1 for text in single) / len(single)
        print(f"  {label:14} treebank precision {precision:.3f} recall {recall:.3f}   dev sentences whole {whole:.3f}")


def report_speed(data, megabytes):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "corpus.jsonl"
        with path.open("wb") as corpus:
            for name, share in SPEED_MIX.items():
                with gzip.open(data / "text" / "bench" / f"{name}.jsonl.gz") as lines:
                    corpus.writelines(lines.readlines(int(share * megabytes * 1e6)))
        times = [time.process_time()]
        texts = [document.text for document in read_documents(str(path))]
        times.append(time.process_time())
        foreign = sum(not is_english(text) for text in texts)
        times.append(time.process_time())
        sentences = sum(len(split_sentences(text)) for text in texts)
        times.append(time.process_time())
        print(f"{path.stat().st_size / 1e6:.1f} MB, {len(texts)} documents, {foreign} foreign, {sentences} sentences")
    for stage, start, end in zip(("read", "language", "split"), times, times[1:], strict=False):
        print(f"  {stage:9} {end - start:.2f} CPU-seconds")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path(__file__).resolve().parents[2] / "shared" / "data")
    parser.add_argument("--megabytes", type=float, default=12)
    arguments = parser.parse_args()
    report_accuracy("causemine", split_sentences, arguments.data)
    if importlib.util.find_spec("sentencex"):
        report_accuracy("sentencex", split_with_sentencex, arguments.data)
    report_speed(arguments.data, arguments.megabytes)
