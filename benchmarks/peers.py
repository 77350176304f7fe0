"""The systems that causemine is timed against. Each function returns seconds for the sentences, loading left out."""

import multiprocessing
import os
import time
import warnings
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from pathlib import Path

import numpy as np

os.environ["ORT_DISABLE_TELEMETRY"] = "1"
BATCH = 16
CACHE = Path(__file__).parents[1] / "build" / "peers"


def minilm_name(layers: int) -> str:
    return f"sentence-transformers/all-MiniLM-L{layers}-v2"


def build_minilm(layers: int, *, fuse_norms: bool) -> Path:
    """Export, fuse and quantise with ONNX Runtime's own tools. They fuse the layer norms unless told not to."""
    target = CACHE / f"minilm-{layers}-{'stock' if fuse_norms else 'tuned'}.onnx"
    if target.exists():
        return target
    import onnx
    import torch
    import transformers
    from onnxruntime.quantization import QuantType, quantize_dynamic
    from onnxruntime.transformers.optimizer import optimize_model

    class Encoder(torch.nn.Module):
        def __init__(self) -> None:
            super().__init__()
            self.bert = transformers.AutoModel.from_pretrained(minilm_name(layers), attn_implementation="eager")

        def forward(self, ids: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
            return self.bert(input_ids=ids, attention_mask=mask)[0]

    CACHE.mkdir(parents=True, exist_ok=True)
    plain, example, names = CACHE / "plain.onnx", torch.ones(2, 8, dtype=torch.int64), ["ids", "mask"]
    with warnings.catch_warnings(action="ignore"):
        axes = {name: {0: "rows", 1: "pieces"} for name in names}
        torch.onnx.export(
            Encoder().eval(), (example, example), plain, input_names=names, dynamic_axes=axes, dynamo=False
        )
    fused = optimize_model(str(plain), "bert", num_heads=12, hidden_size=384, opt_level=0)
    if fused.get_fused_operator_statistics()["Attention"] != layers:
        raise SystemExit("ONNX Runtime did not fuse the peer's attention, so the comparison would be unfair")
    if not fuse_norms:
        _unfuse_norms(fused.model.graph)
    fused.save_model_to_file(str(plain))
    quantize_dynamic(
        plain, target, weight_type=QuantType.QInt8, extra_options={"DefaultTensorType": onnx.TensorProto.FLOAT}
    )
    plain.unlink()
    return target


def _unfuse_norms(graph: object) -> None:
    from onnx import helper

    for node in [node for node in graph.node if node.op_type == "SkipLayerNormalization"]:
        total, skip, scale, shift, *bias = node.input
        for place, term in enumerate([*bias, skip]):
            graph.node.append(helper.make_node("Add", [total, term], [total := f"{node.name}_sum{place}"]))
        graph.node.append(helper.make_node("LayerNormalization", [total, scale, shift], node.output[:1], epsilon=1e-12))
        graph.node.remove(node)


@cache
def _load_minilm(path: Path) -> tuple:
    import onnxruntime
    from tokenizers import Tokenizer

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    disabled = ["SkipLayerNormFusion"] if path.stem.endswith("tuned") else []
    tokenizer = Tokenizer.from_pretrained(minilm_name(12))
    tokenizer.no_padding()
    tokenizer.enable_truncation(512)
    return tokenizer, onnxruntime.InferenceSession(path, options, disabled_optimizers=disabled)


def _run_minilm(path: Path, start: object, sentences: Sequence[str]) -> float:
    tokenizer, session = _load_minilm(path)
    start.wait()
    began = time.perf_counter()
    rows = sorted((row.ids for row in tokenizer.encode_batch_fast(sentences)), key=len)
    for first in range(0, len(rows), BATCH):
        batch = rows[first : first + BATCH]
        ids = np.array([row + [0] * (len(batch[-1]) - len(row)) for row in batch])
        session.run(None, {"ids": ids, "mask": (ids > 0).astype(np.int64)})
    return time.perf_counter() - began


def time_minilm(sentences: Sequence[str], cores: int, layers: int, *, fuse_norms: bool) -> float:
    """One single-threaded process on each core. The mean of their times, so that an uneven split costs nothing."""
    path, context = build_minilm(layers, fuse_norms=fuse_norms), multiprocessing.get_context("spawn")
    with context.Manager() as manager, ProcessPoolExecutor(cores, context) as pool:
        shares = [sentences[core::cores] for core in range(cores)]
        return sum(pool.map(partial(_run_minilm, path, manager.Barrier(cores)), shares)) / cores


def time_transformers(sentences: Sequence[str], name: str) -> float:
    """A pretrained encoder with a head for seven tags."""
    import transformers

    transformers.logging.set_verbosity_error()
    model = transformers.AutoModelForTokenClassification.from_pretrained(name, num_labels=7)
    tokenizer = transformers.AutoTokenizer.from_pretrained(name, model_max_length=512)
    return time_pipeline(sentences, model, tokenizer)


def time_pipeline(sentences: Sequence[str], model, tokenizer, *, device: str = "cpu", batch: int = BATCH) -> float:
    """The token-classification pipeline of transformers, length-sorted, in half precision on a GPU."""
    import transformers

    model = model if device == "cpu" else model.half()
    tagger = transformers.pipeline("token-classification", model, tokenizer=tokenizer, device=device, batch_size=batch)
    tagger(list(sentences[:batch]))
    began = time.perf_counter()
    tagger(sorted(sentences, key=len))
    return time.perf_counter() - began


def time_flair(sentences: Sequence[str]) -> float:
    """The paper's two 2048-unit character models and BiLSTM-CRF. Untrained weights cost the same as trained ones."""
    import logging
    import string

    from flair.data import Dictionary, Sentence
    from flair.embeddings import FlairEmbeddings, StackedEmbeddings
    from flair.models import LanguageModel, SequenceTagger

    from causemine.extractor.scheme.tags import TAGS

    logging.getLogger("flair").setLevel(logging.ERROR)
    characters, tags = Dictionary(), Dictionary(add_unk=False)
    for dictionary, items in ((characters, string.printable), (tags, TAGS)):
        for item in items:
            dictionary.add_item(item)
    models = [
        LanguageModel(characters, forward, hidden_size=2048, nlayers=1, embedding_size=100) for forward in (True, False)
    ]
    tagger = SequenceTagger(
        StackedEmbeddings([FlairEmbeddings(model) for model in models]),
        tags,
        "causality",
        hidden_size=256,
        reproject_embeddings=False,
    )
    began = time.perf_counter()
    tagger.eval().predict([Sentence(sentence) for sentence in sentences], mini_batch_size=32)
    return time.perf_counter() - began
