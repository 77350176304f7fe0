"""One GPU worker and its feeding processes against a transformers pipeline, with no Beam and no network.

python benchmarks/gpu_worker.py CORPUS... [--repeat 10]
"""

import argparse
import os
import random
import tempfile
import time
from itertools import islice
from pathlib import Path

from causemine.extractor.cores import usable_cores
from causemine.extractor.model import TOKENIZER, Model
from causemine.pipeline.documents import Document, ReadOptions
from causemine.pipeline.inputs import InputFile, find_inputs
from causemine.pipeline.readers import read_documents
from causemine.pipeline.run.planning import unit_size_for
from causemine.pipeline.run.unit_files import read_unit
from causemine.pipeline.sentences import split_sentences
from causemine.pipeline.tagging.feeding import feed
from causemine.pipeline.tagging.taggers import ModelChoice
from causemine.pipeline.tagging.tasks import Pending, Sweep
from causemine.pipeline.tagging.work import Work


def time_worker(files: list[InputFile], model: ModelChoice) -> tuple[int, float]:
    """From starting the feeders to the last committed unit. The model is loaded and warm before."""
    model.tag(["Smoking causes lung cancer."] * 100)
    size = unit_size_for(files)
    shards = [Pending(f"s{number}", [file], size, frozenset()) for number, file in enumerate(files)]
    with tempfile.TemporaryDirectory() as units, tempfile.TemporaryDirectory() as board:
        began = time.perf_counter()
        feed(Work(units, ReadOptions(), keep_text=False), Sweep(sorted(shards, key=lambda s: -s.weight), board), model)
        seconds = time.perf_counter() - began
        pieces = (read_unit(str(path)).pieces for path in Path(units).glob("*/*.parquet"))
        return sum(sum(table["sentences"].to_pylist()) for table in pieces), seconds


def sample_sentences(files: list[InputFile], size: int) -> list[str]:
    texts = (
        item.text for file in files for item in islice(read_documents(file.path), 500) if isinstance(item, Document)
    )
    sentences = [text[start:end] for text in texts for start, end in split_sentences(text)]
    return random.Random(0).sample(sentences, min(size, len(sentences)))


def time_peer(sentences: list[str], model: Model, device: str, batch: int) -> float:
    """The same encoder at the model's depth. Random weights cost the same as trained ones."""
    import peers
    import transformers

    transformers.logging.set_verbosity_error()
    config = transformers.BertConfig(
        vocab_size=model.shape.vocabulary,
        hidden_size=model.shape.width,
        intermediate_size=model.shape.inner,
        num_attention_heads=model.shape.heads,
        num_hidden_layers=model.tuning.depth,
        num_labels=7,
    )
    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_file=str(model.folder / TOKENIZER), pad_token="[PAD]", unk_token="[UNK]", model_max_length=512
    )
    tagger = transformers.BertForTokenClassification(config).eval()
    tagger.classifier.bias.data[0] = 100  # nearly all of a trained tagger's tags are O, which is cheap to report
    tagger.config.id2label[0] = "O"
    return peers.time_pipeline(sentences, tagger, tokenizer, device=device, batch=batch)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", nargs="+", help="files, folders or globs")
    parser.add_argument("--repeat", type=int, default=1, help="mine each file this many times")
    parser.add_argument("--model", default="default")
    parser.add_argument("--device", choices=("cuda", "cpu"), default="cuda")
    parser.add_argument("--feeders", type=int, default=max(usable_cores() - 1, 1))
    parser.add_argument("--peer-sentences", type=int, default=20_000)
    parser.add_argument("--peer-batch", type=int, default=256)
    options = parser.parse_args()
    os.environ["TOKENIZERS_PARALLELISM"] = "false"  # as in a worker
    files = find_inputs(options.corpus).files
    model = ModelChoice(options.model, device=options.device, feeders=options.feeders)
    sentences, seconds = time_worker(files * options.repeat, model)
    print(f"causemine, {options.feeders} feeders: {sentences / seconds:,.0f} sentences a second, on {sentences:,}")
    os.environ["TOKENIZERS_PARALLELISM"] = "true"
    sample = sample_sentences(files, options.peer_sentences)
    peer = len(sample) / time_peer(sample, model.open(), options.device, options.peer_batch)
    print(f"transformers pipeline: {peer:,.0f} sentences a second, on {len(sample):,}")
    print(f"ratio: {sentences / seconds / peer:.2f}")


if __name__ == "__main__":
    main()
