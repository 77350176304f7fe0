"""Start a tagger from a pretrained BERT-type encoder on the Hugging Face hub or in a folder."""

import torch
import transformers
from safetensors import SafetensorError
from tokenizers import Regex, Tokenizer, normalizers

from causemine.extractor.errors import ExtractorError
from causemine.extractor.network.tagger import Tagger
from causemine.extractor.recipe import EncoderShape, Recipe
from causemine.extractor.tokens import Tokeniser

# Typographic forms that must not change a result.
PLAIN_FORMS = {"[‘’‚‛′`]": "'", "[“”„‟]": '"', "[‐‑‒–−]": "-"}
LAYER_NAMES = {
    "mix": "attention.output.dense",
    "mix_norm": "attention.output.LayerNorm",
    "expand": "intermediate.dense",
    "contract": "output.dense",
    "norm": "output.LayerNorm",
}


def load_pretrained(recipe: Recipe) -> tuple[Tagger, EncoderShape, Tokeniser]:
    name = recipe.encoder.name
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        source = transformers.AutoModel.from_pretrained(name, use_safetensors=True, trust_remote_code=False)
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False).backend_tokenizer
    except (OSError, ValueError, SafetensorError) as error:
        reason = str(error).splitlines()[0]
        raise ExtractorError(f"cannot load the encoder {name!r}; check the recipe and the network: {reason}") from None
    config = source.config
    if config.model_type != "bert" or config.hidden_act != "gelu":
        raise ExtractorError(f"the encoder {name!r} is of type {config.model_type}: use a BERT or a MiniLM")
    if max([*recipe.encoder.gates, recipe.encoder.early_exit]) >= config.num_hidden_layers:
        raise ExtractorError(f"gates and early_exit must be below {config.num_hidden_layers}, the depth of {name!r}")
    if not 8 <= recipe.encoder.window <= config.max_position_embeddings:
        raise ExtractorError(f"window must be from 8 to {config.max_position_embeddings}, the positions of {name!r}")
    shape = EncoderShape(
        vocabulary=config.vocab_size,
        width=config.hidden_size,
        inner=config.intermediate_size,
        heads=config.num_attention_heads,
        layers=config.num_hidden_layers,
        epsilon=config.layer_norm_eps,
    )
    tagger = Tagger(recipe, shape)
    tagger.encoder.load_state_dict(_rename(source.state_dict(), shape.layers, recipe.encoder.window))
    return tagger, shape, _plain_tokeniser(tokenizer)


def _rename(source: dict[str, torch.Tensor], layers: int, window: int) -> dict[str, torch.Tensor]:
    segment = source["embeddings.token_type_embeddings.weight"][0]
    weights = {
        "words.weight": source["embeddings.word_embeddings.weight"],
        "positions.weight": source["embeddings.position_embeddings.weight"][:window] + segment,
    }
    for kind in ("weight", "bias"):
        weights[f"norm.{kind}"] = source[f"embeddings.LayerNorm.{kind}"]
        for index in range(layers):
            ours, theirs = f"layers.{index}", f"encoder.layer.{index}"
            parts = [source[f"{theirs}.attention.self.{part}.{kind}"] for part in ("query", "key", "value")]
            weights[f"{ours}.qkv.{kind}"] = torch.cat(parts)
            weights |= {f"{ours}.{new}.{kind}": source[f"{theirs}.{old}.{kind}"] for new, old in LAYER_NAMES.items()}
    return weights


def _plain_tokeniser(source: Tokenizer) -> Tokeniser:
    tokenizer = Tokenizer.from_str(source.to_str())
    tokenizer.no_padding()
    tokenizer.no_truncation()
    replacements = [normalizers.Replace(Regex(pattern), plain) for pattern, plain in PLAIN_FORMS.items()]
    tokenizer.normalizer = normalizers.Sequence([normalizers.NFKC(), *replacements, source.normalizer])
    return Tokeniser(tokenizer)
