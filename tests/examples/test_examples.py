"""Each example runs as its page says, on a few sentences written for it, and with no noise on standard error."""

import json
import subprocess
import sys
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from causemine.pipeline import mine

EXAMPLES = Path(__file__).parents[2] / "examples"
PUBTATOR = """\
1|t|Heparin causes thrombocytopenia.
1|a|Heparin causes severe bleeding. Lithium therapy causes tremor.
1\t0\t7\tHeparin\tChemical\tD1
1\t15\t31\tthrombocytopenia\tDisease\tD2
1\t55\t63\tbleeding\tDisease\tD3
1\t65\t72\tLithium\tChemical\tD4
1\t88\t94\ttremor\tDisease\tD5
1\tCID\tD1\tD2
1\tCID\tD1\tD3
1\tCID\tD4\tD5

2|t|Aspirin causes bleeding.
2|a|The patient took aspirin. She then had a rash.
2\t0\t7\tAspirin\tChemical\tD6
2\t15\t23\tbleeding\tDisease\tD3
2\t66\t70\trash\tDisease\tD7
2\tCID\tD6\tD7
"""


def run_example(name, *arguments):
    done = subprocess.run([sys.executable, EXAMPLES / name, *arguments], capture_output=True, encoding="utf-8")
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.splitlines()


def test_drug_safety(tmp_path):
    (tmp_path / "abstracts.txt").write_text(PUBTATOR)
    assert run_example("drug_safety.py", tmp_path / "abstracts.txt", tmp_path / "run") == [
        "mentions as aliases: precision 0.50 (1 of 2), recall 0.25 (1 of 4)",
        "and broader links: precision 0.67 (2 of 3), recall 0.50 (2 of 4)",
        "and exposures: precision 0.75 (3 of 4), recall 0.75 (3 of 4)",
    ]
    misses = run_example("drug_safety_misses.py", tmp_path / "abstracts.txt", tmp_path / "run")
    assert misses == ["   1 never in one sentence"]


def test_margins(tmp_path):
    texts = {
        "acme": "Gross margin decreased due to higher freight costs. Higher prices led to margin expansion.",
        "bolt": "Higher freight costs reduced adjusted operating margin. Drought causes famine.",
    }
    (tmp_path / "filings.json").write_text(json.dumps([{"id": name, "text": text} for name, text in texts.items()]))
    mine(tmp_path / "filings.json", tmp_path / "run")
    lines = [line.strip() for line in run_example("margins.py", tmp_path / "run")]
    assert lines[:3] == ["Raised margins", "1 higher price", "“Higher prices led to margin expansion.” (acme)"]
    assert lines[3:-1] == ["Lowered margins", "2 higher freight cost"]


def test_own_pipeline(tmp_path):
    reports = {"id": [1, 2, 3], "narrative": ["Moisture causes corrosion.", "Corrosion causes leaks.", "It is blue."]}
    pq.write_table(pa.table(reports), tmp_path / "reports.parquet")
    assert run_example("own_pipeline.py", tmp_path / "reports.parquet", tmp_path / "graph.nt", "Leaks") == [
        "moisture → corrosion: “Moisture causes corrosion.” (1)",
        "corrosion → leak: “Corrosion causes leaks.” (2)",
    ]
