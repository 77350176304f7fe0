import pickle
import random
import shutil
import subprocess
import sys

import pytest

from causemine.extractor import Extractor, ExtractorError, Preparer, open_model


def readings(claims):
    return {(claim.cause, claim.relation, claim.effect, claim.status) for claim in claims}


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("Smoking causes lung cancer.", {("Smoking", "causes", "lung cancer", "asserted")}),
        ("The crash was caused by a software fault.", {("software fault", "causes", "crash", "asserted")}),
        ("Exercise may reduce anxiety.", {("Exercise", "reduces", "anxiety", "hedged")}),
        ("Vaccines do not cause autism.", {("Vaccines", "causes", "autism", "denied")}),
        ("Does coffee cause insomnia?", set()),
        ("The report is due to be published in May.", set()),
        ("This causes lung cancer.", set()),
    ],
)
@pytest.mark.parametrize("model", ["default", "fast"])
def test_plain_sentences(model, sentence, expected):
    assert readings(Extractor(model).extract([sentence])[0]) == expected


def test_candidates_keep_vague_claims():
    [[claim]] = Extractor(gate=False).candidates(["This causes lung cancer."])
    assert claim.vague == ("cause",)


@pytest.mark.parametrize(
    ("sentence", "relation"),
    [
        ("The new cream improved itching within three days.", "reduces"),
        ("The new cream improved skin hydration within three days.", "causes"),
        ("Night shifts worsen memory.", "reduces"),
        ("Night shifts worsen migraine.", "causes"),
        ("Exports dropped in May, weighed down by a strong franc.", "causes"),
        ("Exports were weighed down by a strong franc.", "reduces"),
    ],
)
def test_a_sign_follows_what_is_changed(extractor, sentence, relation):
    assert [claim.relation for claim in extractor.extract([sentence])[0]] == [relation]


@pytest.mark.parametrize(
    "respell",
    [
        str.upper,
        str.lower,
        lambda text: text.replace("'", "’").replace(' "', " “").replace('"', "”"),
        lambda text: text.replace(" ", "\xa0"),
        lambda text: text.replace(" ", " \r\n\t"),
        lambda text: text.replace("fl", "ﬂ").replace("cau", "cau\xad"),
    ],
)
def test_spelling_and_spacing_change_nothing(extractor, sentences, respell):
    for plain, odd in zip(extractor.extract(sentences), extractor.extract(map(respell, sentences)), strict=True):
        assert [(c.relation, c.status, c.confidence) for c in odd] == [
            (c.relation, c.status, c.confidence) for c in plain
        ]
        assert [claim.cause.count("e") for claim in odd] == [respell(claim.cause).count("e") for claim in plain]


def test_a_sentence_does_not_depend_on_its_neighbours(extractor, sentences):
    crowd = random.Random(0).choices(sentences, k=200)
    alone = {sentence: extractor.candidates([sentence])[0] for sentence in sentences}
    for sentence, claims in zip(crowd, extractor.candidates(crowd), strict=True):
        assert readings(claims) == readings(alone[sentence])
        assert [c.confidence for c in claims] == pytest.approx([c.confidence for c in alone[sentence]], abs=2e-4)


@pytest.mark.parametrize("before", [0, 8, 12, 17, 18, 19, 27, 60])
def test_a_claim_is_found_once_wherever_it_stands_in_a_long_sentence(before):
    filler = "the board met in the town hall on monday ; "
    sentence = f"{filler * before}smoking causes lung cancer ; {filler * (60 - before)}"
    [claims] = Extractor().candidates([sentence])
    assert [claim.cause_span.start for claim in claims if claim.cause == "smoking"] == [len(filler) * before]


def test_sentences_can_be_prepared_in_another_process(extractor, sentences):
    prepared = pickle.loads(pickle.dumps(Preparer().prepare(sentences)))
    assert extractor.candidates(prepared) == extractor.candidates(sentences)


def test_the_gate_can_be_switched_off():
    sentences = ["The committee met on Tuesday."]
    assert [len(Preparer(gate=gate).prepare(sentences).windows) for gate in (True, False)] == [0, 1]


def test_nothing_in_gives_nothing_out(extractor):
    assert extractor.extract([]) == []
    assert extractor.extract(["", " ", "\u200b"]) == [[], [], []]


def test_the_cpu_path_imports_neither_torch_nor_beam():
    code = "import sys, causemine.extractor as e; e.Extractor(device='cpu').extract(['Rain causes floods.']);"
    code += "print({'torch', 'transformers', 'apache_beam'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


@pytest.mark.parametrize("sentences", ["Rain causes floods.", [None]])
def test_only_a_list_of_strings_is_taken(extractor, sentences):
    with pytest.raises(ExtractorError, match="give"):
        extractor.extract(sentences)


@pytest.mark.parametrize("file", ["model.json", "weights.safetensors", "tokenizer.json", "graphs/tags-12.onnx"])
def test_a_damaged_model_file_is_named(tmp_path, file):
    shutil.copytree(open_model().folder, tmp_path / "model")
    (tmp_path / "model" / file).write_text("half a download")
    with pytest.raises(ExtractorError, match=f"{file} is damaged"):
        Extractor(tmp_path / "model", device="cpu")


def test_onnx_runtime_keeps_no_telemetry(tmp_path):
    """Left on, it writes a device id and a queue of events under the home folder."""
    code = "import causemine.extractor as e; e.Extractor(device='cpu').extract(['Rain causes floods.'])"
    subprocess.run([sys.executable, "-c", code], env={"HOME": str(tmp_path)}, check=True)
    assert not list(tmp_path.iterdir())


def test_a_span_keeps_its_last_accent(extractor):
    [[claim]] = extractor.extract(["Flooding caused the closure of the cafe\u0301."])
    assert claim.effect == "closure of the cafe\u0301"


def test_the_path_for_cpus_without_vnni_gives_the_same_claims(extractor, sentences, monkeypatch):
    monkeypatch.setattr("causemine.extractor.runtime.onnx_backend._products_overflow", lambda folder: True)
    assert Extractor(device="cpu").candidates(sentences) == extractor.candidates(sentences)
