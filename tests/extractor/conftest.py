from itertools import permutations

import pytest
import torch

from causemine.extractor import Extractor
from causemine.extractor.claim import Claim, LabelledSentence, Span
from causemine.extractor.evaluation.measures import MEASURES
from causemine.extractor.recipe_files import load_recipe

torch.set_num_threads(1)  # the tests' tensors are tiny, and idle threads spin

THINGS = ["rain", "heat", "crop loss", "fire", "smoke", "poor sleep"]
FRAMES = {
    "{c} causes {e}.": "causes",
    "{e} comes from {c}.": "causes",
    "{c} limits {e}.": "reduces",
    "{c} and {e}.": "",
}


@pytest.fixture(scope="session")
def extractor():
    return Extractor(device="cpu")


@pytest.fixture(scope="session")
def sentences():
    return [
        "Smoking causes lung cancer.",
        "The committee met on Tuesday.",
        "Aspirin lowered the risk of stroke but did not affect mortality.",
        "",
        "The inflammation caused by H. pylori results in increased acid production.",
        "Net sales fell 4% in 2019, mainly due to lower volumes.",
        "Drought and heat may cause crop failure, hunger and migration.",
        "The company's losses weren't caused by the \"flash crash\".",
        "Does zinc shorten colds?",
        "Heavy rain, which began before dawn and went on all day in the hills above the town, led to flooding.",
    ]


@pytest.fixture(scope="session")
def tiny_corpus():
    def make(relations=("causes", "reduces", "")):
        sentences = []
        for cause, effect in permutations(THINGS, 2):
            for frame, relation in FRAMES.items():
                text = frame.format(c=cause, e=effect)
                spans = (Span(text.index(thing), text.index(thing) + len(thing)) for thing in (cause, effect))
                if relation in relations:
                    claims = (Claim(text, *spans, relation),) * bool(relation)
                    sentences.append(LabelledSentence(text, "tiny", text, claims))
        return sentences

    return make


TINY = {"hidden_size": 32, "intermediate_size": 64, "num_attention_heads": 2, "num_hidden_layers": 2}


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    """The folder of a tiny untrained BERT."""
    import transformers

    folder = tmp_path_factory.mktemp("bert")
    words = f"[PAD] [UNK] [CLS] [SEP] [MASK] . ##s cause limit come from and {' '.join(THINGS)}".split()
    (folder / "vocab.txt").write_text("\n".join(words))
    torch.manual_seed(0)
    transformers.BertModel(transformers.BertConfig(vocab_size=len(words), **TINY)).save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def tiny_roberta(tmp_path_factory, tiny_corpus):
    import tokenizers
    import transformers

    folder, pieces = tmp_path_factory.mktemp("roberta"), tokenizers.ByteLevelBPETokenizer(add_prefix_space=True)
    markers = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
    pieces.train_from_iterator([s.text for s in tiny_corpus()], 305, special_tokens=markers, show_progress=False)
    pieces.save_model(str(folder))
    torch.manual_seed(0)
    config = transformers.RobertaConfig(vocab_size=pieces.get_vocab_size(), **TINY)
    transformers.RobertaModel(config).save_pretrained(folder)
    return folder


@pytest.fixture
def check_recipe(tiny_corpus, tmp_path, monkeypatch):
    """Trains a recipe on a tiny corpus. Its folder must hold no pickle, and predict as the network did in memory."""
    from causemine.extractor.runtime.torch_backend import TorchBackend
    from causemine.extractor.training import train as training

    def check(name, *changes):
        sentences, networks, write_network = tiny_corpus(("causes", "")), [], training.write_network
        monkeypatch.setattr(
            training, "write_network", lambda *given: networks.append(given[1]) or write_network(*given)
        )
        model = training.train(load_recipe(name, changes), sentences, tmp_path / "model", device="cpu")
        endings = {path.suffix for path in model.folder.rglob("*.*")}
        assert endings <= {".json", ".md", ".onnx", ".safetensors", ".toml", ".weights"}
        assert len(networks) == model.recipe.training.voters
        texts, network = [sentence.text for sentence in sentences], networks[-1]
        in_memory = TorchBackend(network.tagger, network.transitions(), model.tuning.depth, "cpu")
        before, after = (Extractor(model, device="cpu", backend=b).extract(texts) for b in (in_memory, None))
        assert MEASURES["triplet"](sentences, after).f1 > 0.9
        for one, other in zip(before, after, strict=True):
            assert [(c.cause_span, c.effect_span) for c in one] == [(c.cause_span, c.effect_span) for c in other]
            assert [c.confidence for c in one] == pytest.approx([c.confidence for c in other], abs=0.1)
        return model

    return check
