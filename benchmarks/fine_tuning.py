"""Fine-tune the default model on 500 of FinCausal's training rows, and score it there and on its old domains."""

import argparse
import gzip
import json
import random
import tempfile
import time
from pathlib import Path

from published import causemine

ROWS = 500


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    data = parser.parse_args().data
    fincausal = data / "benchmarks" / "cross_domain" / "fincausal"
    with tempfile.TemporaryDirectory() as folder:
        labels, model = Path(folder, "labels.json"), Path(folder, "model")
        rows = json.loads(gzip.decompress((fincausal / "train.json.gz").read_bytes()))
        labels.write_text(json.dumps(random.Random(0).sample(rows, ROWS)))
        started = time.monotonic()
        # FinCausal's spans keep their articles.
        options = ("--data", labels, "--out", model, "--set", "decoding.trim_articles=false")
        _, minutes = causemine("train", "--from", "default", *options)
        print(f"trained in {time.monotonic() - started:.0f} s, and {minutes:.1f} core-minutes")
        for test in (fincausal / "test.json.gz", data / "claims" / "dev.jsonl.gz", data / "claims" / "probes.jsonl"):
            for name, choice in (("before", ["default"]), ("after", [model]), ("ungated", [model, "--no-gate"])):
                output, minutes = causemine("evaluate", "--data", test, "--seen", labels, "--json", "--model", *choice)
                overall = json.loads(output.splitlines()[-1])
                shown = ("precision", "f1", "unseen_claim_f1", "span_f1", "calibration_error")
                print(test.name, name, *(f"{key} {overall[key]:.3f}," for key in shown), f"{60 * minutes:.1f} core-s")


if __name__ == "__main__":
    main()
