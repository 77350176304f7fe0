"""What a recipe can say: which parts a model has and how it is trained. docs/recipes.md explains each setting."""

from dataclasses import dataclass, field
from typing import Any, Literal


@dataclass(frozen=True)
class Encoder:
    """A pretrained transformer that is fine-tuned. With no name, `Words` or `Rules` takes its place."""

    name: str = ""
    window: int = 192
    dropout: float = 0.1
    freeze_words: bool = True
    frozen_layers: int = 0
    gates: tuple[int, ...] = ()
    early_exit: int = 0


@dataclass(frozen=True)
class Words:
    """An encoder of whole words: each word's vector, joined with what the other parts make of it."""

    vectors: str = ""
    commonest: int = 100_000
    characters: Literal["", "cnn", "lstm"] = ""
    character_size: int = 30
    flair: tuple[str, ...] = ()
    transformer: str = ""
    transformer_layers: int = 4
    graph_size: int = 0


@dataclass(frozen=True)
class Rules:
    """Patterns in place of a network, and the filter that judges the pairs that they find."""

    filter: Literal["", "bayes", "strength"] = ""
    strengths: str = ""
    necessity: float = 0.9

    def __post_init__(self) -> None:
        if not self.necessity <= 1:
            raise ValueError(f"necessity = {self.necessity} must be from 0 to 1")


@dataclass(frozen=True)
class EncoderShape:
    """What the pretrained encoder turned out to be. A model folder records it beside the recipe."""

    vocabulary: int
    width: int
    inner: int = 0
    heads: int = 0
    layers: int = 1
    epsilon: float = 0.0
    parts: dict[str, Any] = field(default_factory=dict)  # the sizes and alphabets of a word encoder's parts


@dataclass(frozen=True)
class Heads:
    """A size of 0 leaves that part out."""

    lstm_size: int = 0
    dilated_filters: int = 0
    attention_heads: int = 0
    attention_head_size: int = 8
    output: Literal["crf", "softmax", "spans"] = "crf"
    scheme: Literal["causality", "general", "iobes", "one-pair"] = "causality"
    longest_span: int = 0
    pair_size: int = 0
    dropout: float = 0.1
    variational: bool = False


@dataclass(frozen=True)
class Training:
    seed: int = 0
    epochs: int = 3
    batch_tokens: int = 1000
    batch_sentences: int = 0
    optimiser: Literal["adamw", "nadam"] = "adamw"
    encoder_rate: float = 1.5e-4
    head_rate: float = 1e-3
    crf_rate: float = 1e-2
    warmup: float = 0.04
    rate_shares: tuple[float, ...] = ()
    halve_after: int = 0
    empty_shares: tuple[float, ...] = ()
    repeat_shares: tuple[float, ...] = ()
    weight_decay: float = 0.01
    averaged_share: float = 0.0
    voters: int = 1
    early_exit_weight: float = 0.4
    gate_weight: float = 0.5
    pair_weight: float = 2.0
    negative_spans: int = 0
    rehearsal: int = 0
    held_out: int = 0
    patience: int = 0
    measure: Literal["claim", "triplet", "span"] = "claim"


@dataclass(frozen=True)
class Decoding:
    """How claims are read off a trained network. Changing these does not restart training."""

    int8: bool = True
    all_pairs: bool = False
    trim_articles: bool = True
    skip_questions: bool = False
    calibrate: bool = True
    word_gate: bool = False
    gate_recall: tuple[float, ...] = ()
    precision: float = 0.0
    fast_gate_recall: tuple[float, ...] = ()
    fast_precision: float = 0.0


@dataclass(frozen=True)
class Recipe:
    encoder: Encoder = field(default_factory=Encoder)
    words: Words = field(default_factory=Words)
    rules: Rules = field(default_factory=Rules)
    heads: Heads = field(default_factory=Heads)
    training: Training = field(default_factory=Training)
    decoding: Decoding = field(default_factory=Decoding)

    def __post_init__(self) -> None:
        encoder, heads, training, decoding = self.encoder, self.heads, self.training, self.decoding
        if sum(map(bool, (encoder.name, self.words.vectors, self.rules.filter))) != 1:
            raise ValueError("give exactly one of encoder.name, words.vectors and rules.filter")
        if not (training.epochs and training.batch_tokens and training.warmup < 1):
            raise ValueError("epochs and batch_tokens must be above 0, and warmup below 1")
        if training.averaged_share > 1 or (training.averaged_share and training.patience):
            raise ValueError("averaged_share must be from 0 to 1, and 0 with patience, which keeps one epoch's weights")
        if training.voters != 1 and (training.voters % 2 == 0 or not encoder.name):
            raise ValueError("voters must be an odd number, and more than one need a transformer: give encoder.name")
        if training.voters > 1 and (decoding.calibrate or decoding.word_gate or encoder.early_exit):
            raise ValueError("several voters cannot have calibrate, word_gate or early_exit")
        by_epoch = (training.rate_shares, training.empty_shares, training.repeat_shares)
        if set(map(len, by_epoch)) - {0, 1, training.epochs}:
            raise ValueError("rate_shares, empty_shares and repeat_shares need one value, or one for each epoch")
        if max(encoder.dropout, heads.dropout) >= 1 or 0 in encoder.gates:
            raise ValueError("dropout must be below 1, and gates stand after layer 1 or later")
        if heads.pair_size % 4:
            raise ValueError("pair_size must be a multiple of 4")
        if max(decoding.precision, decoding.fast_precision, *decoding.gate_recall, *decoding.fast_gate_recall) > 1:
            raise ValueError("a precision or a gate's recall cannot be above 1")
        if encoder.window < 8 or not (heads.attention_head_size and self.words.character_size):
            raise ValueError("window must be 8 or more, and attention_head_size and character_size above 0")
        if not encoder.name and (encoder != Encoder(window=encoder.window) or decoding.word_gate):
            raise ValueError("word_gate, and all of [encoder] but window, need a transformer: give encoder.name")
        if (self.words != Words() and not self.words.vectors) or (self.rules != Rules() and not self.rules.filter):
            raise ValueError("[words] needs words.vectors, and [rules] needs rules.filter")
        layers = (heads.lstm_size, heads.dilated_filters, heads.attention_heads, heads.pair_size)
        if heads.output == "spans" and (any(layers) or not decoding.all_pairs):
            raise ValueError("output = 'spans' takes no other layers in [heads], and needs all_pairs")

    @property
    def runs_in_int8(self) -> bool:
        """Only a transformer with tags has ONNX graphs. Any other network runs in torch, unquantised."""
        return self.decoding.int8 and bool(self.encoder.name) and self.heads.output != "spans"

    def stops(self, depth: int) -> list[int]:
        """The depths at which the encoder pauses on its way to the exit at `depth`, that one included."""
        return sorted(stop for stop in {*self.encoder.gates, self.encoder.early_exit, depth} if 0 < stop <= depth)
