import pytest
import torch

from causemine.extractor import Extractor

torch.set_num_threads(1)  # the tests' tensors are tiny, and idle threads spin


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
