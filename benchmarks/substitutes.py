"""Make small stand-ins for the paper's embeddings, for a machine that cannot download the real ones.

Needs the flair and parser extras, and spaCy's en_core_web_lg. Writes forward.pt, backward.pt and vectors.txt.
"""

import argparse
import gzip
import json
import random
import shutil
import tempfile
from itertools import chain
from pathlib import Path

import torch
from tokenizers.pre_tokenizers import BertPreTokenizer

from causemine.extractor.word_tokens import can_be_word
from causemine.pipeline.sentences import split_sentences

TEXT = Path(__file__).parents[2] / "shared" / "data" / "text" / "train"
HELD_OUT = 100_000
ROWS, STEPS = 32, 64  # small batches: the budget is a few thousand updates
WORDS = 300_000


def tokenised_sentences(folder: Path, characters: int) -> list[str]:
    """Sentences of documents drawn at random, with spaces around punctuation as the tagger's words have."""
    texts = []
    for path in sorted(folder.glob("*.jsonl.gz")):
        with gzip.open(path) as lines:
            texts += [json.loads(line)["text"][:4000] for line in lines]
    random.shuffle(texts)
    split, sentences = BertPreTokenizer().pre_tokenize_str, []
    for text in texts:
        for start, end in split_sentences(text):
            sentences.append(" ".join(word for word, _ in split(text[start:end])) + "\n")
            if (characters := characters - len(sentences[-1])) <= 0:
                return sentences
    return sentences


def train_language_model(text: str, direction: str, size: int, out: Path) -> None:
    from flair.data import Dictionary
    from flair.models import LanguageModel
    from flair.trainers.language_model_trainer import LanguageModelTrainer, TextCorpus

    def annealed_adam(parameters, lr):
        optimiser = torch.optim.Adam(parameters, lr, fused=True)
        updates = len(text) // (ROWS * STEPS)
        schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda done: min(done / 50, 2 - 2 * done / updates, 1))
        optimiser.register_step_post_hook(lambda *_: schedule.step())
        return optimiser

    alphabet = Dictionary()
    for character in chain("\n", map(chr, range(32, 127))):
        alphabet.add_item(character)
    with tempfile.TemporaryDirectory() as name:
        folder, forward = Path(name), direction == "forward"
        for part, content in {"valid.txt": text[:HELD_OUT], "test.txt": text[:2000], "train": text[HELD_OUT:]}.items():
            (folder / part).write_text(content, "utf-8")
        model = LanguageModel(alphabet, forward, hidden_size=size, nlayers=1, embedding_size=64, dropout=0.0)
        trainer = LanguageModelTrainer(model, TextCorpus(folder, alphabet, forward), annealed_adam)
        trainer.train(folder, STEPS, 6e-3, ROWS, max_epochs=1, num_workers=0, use_amp=True)
        shutil.copy(folder / "best-lm.pt", out / f"{direction}.pt")


def write_vectors(path: Path) -> None:
    import spacy

    vocabulary = spacy.load("en_core_web_lg").vocab
    vectors = vocabulary.vectors
    words = [(vocabulary.strings[key], row) for key, row in vectors.key2row.items()]  # the commonest come first
    words = [(word, row) for word, row in words if can_be_word(word)][:WORDS]
    layout = " %.4f" * vectors.shape[1] + "\n"
    with path.open("w", encoding="utf-8") as file:
        file.write(f"{len(words)} {vectors.shape[1]}\n")
        file.writelines(word + layout % tuple(vectors.data[row].tolist()) for word, row in words)


def main() -> None:
    parts = ["forward", "backward", "vectors"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("--only", choices=parts, nargs="+", default=parts)
    parser.add_argument("--text", type=Path, default=TEXT)
    parser.add_argument("--characters", type=int, default=10_000_000, help="how much text each language model reads")
    parser.add_argument("--size", type=int, default=512, help="the language models' hidden units")
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    for part in options.only:
        if part == "vectors":
            write_vectors(options.out / "vectors.txt")
        else:
            random.seed(0)
            torch.manual_seed(0)
            text = "".join(tokenised_sentences(options.text, options.characters))
            train_language_model(text, part, options.size, options.out)


if __name__ == "__main__":
    main()
