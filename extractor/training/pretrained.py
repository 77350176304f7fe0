"""Load a pretrained BERT or RoBERTa, from the Hugging Face hub or a folder, into our own encoder."""

import torch
import transformers
from safetensors import SafetensorError
from tokenizers import Tokenizer, pre_tokenizers

from causemine.extractor.errors import ExtractorError
from causemine.extractor.network.encoder import Bert
from causemine.extractor.recipe import Encoder, EncoderShape
from causemine.extractor.tokens import SPACE_PIECE, Tokeniser, plain_tokeniser

LAYER_NAMES = {
    "mix": "attention.output.dense",
    "mix_norm": "attention.output.LayerNorm",
    "expand": "intermediate.dense",
    "contract": "output.dense",
    "norm": "output.LayerNorm",
}
WRITTEN_WITHOUT_SPACE = ".,;:!?)'-%/"


def load_transformer(settings: Encoder) -> tuple[Bert, EncoderShape, Tokeniser]:
    name = settings.name
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        source = transformers.AutoModel.from_pretrained(name, use_safetensors=True, trust_remote_code=False)
        original = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False).backend_tokenizer
    except (OSError, ValueError, SafetensorError) as error:
        reason = str(error).splitlines()[0]
        raise ExtractorError(f"cannot load the encoder {name!r}; check the recipe and the network: {reason}") from None
    config = source.config
    if config.model_type not in ("bert", "roberta") or config.hidden_act != "gelu":
        raise ExtractorError(f"the encoder {name!r} is of type {config.model_type}: use a BERT, MiniLM or RoBERTa")
    if max([*settings.gates, settings.early_exit, settings.frozen_layers - 1]) >= config.num_hidden_layers:
        raise ExtractorError(
            f"a gate, early_exit or frozen_layers is past the {config.num_hidden_layers} layers of {name!r}"
        )
    first_position = config.pad_token_id + 1 if config.model_type == "roberta" else 0
    if settings.window > (positions := config.max_position_embeddings - first_position):
        raise ExtractorError(f"window must be at most {positions}, the positions of {name!r}")
    shape = EncoderShape(
        vocabulary=config.vocab_size,
        width=config.hidden_size,
        inner=config.intermediate_size,
        heads=config.num_attention_heads,
        layers=config.num_hidden_layers,
        epsilon=config.layer_norm_eps,
    )
    weights = _rename(source.state_dict(), shape.layers, slice(first_position, first_position + settings.window))
    tokenizer = Tokenizer.from_str(original.to_str())
    if config.model_type == "roberta":
        _start_every_word_with_a_space(tokenizer, weights["words.weight"])
    encoder = Bert(shape, settings)
    encoder.load_state_dict(weights)
    return encoder, shape, plain_tokeniser(tokenizer)


def _rename(source: dict[str, torch.Tensor], layers: int, positions: slice) -> dict[str, torch.Tensor]:
    segment = source["embeddings.token_type_embeddings.weight"][0]
    weights = {
        "words.weight": source["embeddings.word_embeddings.weight"].clone(),
        "positions.weight": source["embeddings.position_embeddings.weight"][positions] + segment,
    }
    for kind in ("weight", "bias"):
        weights[f"norm.{kind}"] = source[f"embeddings.LayerNorm.{kind}"]
        for index in range(layers):
            ours, theirs = f"layers.{index}", f"encoder.layer.{index}"
            parts = [source[f"{theirs}.attention.self.{part}.{kind}"] for part in ("query", "key", "value")]
            weights[f"{ours}.qkv.{kind}"] = torch.cat(parts)
            weights |= {f"{ours}.{new}.{kind}": source[f"{theirs}.{old}.{kind}"] for new, old in LAYER_NAMES.items()}
    return weights


def _start_every_word_with_a_space(tokenizer: Tokenizer, vectors: torch.Tensor) -> None:
    """Cut words as BERT does, so that a piece's id tells whether it starts one.

    RoBERTa has seldom seen a space before a comma, so such marks take the vectors of their usual form.
    """
    spaced = pre_tokenizers.ByteLevel(add_prefix_space=True, use_regex=False)
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence([pre_tokenizers.BertPreTokenizer(), spaced])
    tokenizer.post_processor = None
    for mark in WRITTEN_WITHOUT_SPACE:
        rare, usual = tokenizer.token_to_id(SPACE_PIECE + mark), tokenizer.token_to_id(mark)
        if rare is not None and usual is not None:
            vectors[rare] = vectors[usual]
