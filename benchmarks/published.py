"""Train a recipe on a public set and score it on the test split, through the installed command.

    python benchmarks/published.py scite-best scite --seed 1
    python benchmarks/published.py one-pair because --also fincausal medcaus --set training.epochs=6

Other options go to `causemine train`. The names `default` and `fast` are scored as shipped. Each result replaces the
line for its recipe, sets and seed in published.jsonl, beside this file.
"""

import argparse
import json
import resource
import subprocess
from pathlib import Path

from filelock import FileLock

RESULTS = Path(__file__).with_suffix(".jsonl")
KEY = ("recipe", "trained_on", "tested_on", "seed")
SETS = {
    "scite": ("scite/train-corpus.xml", "scite/test-corpus.xml"),
    **{
        name: (f"cross_domain/{folder}/train.json.gz", f"cross_domain/{folder}/test.json.gz")
        for name, folder in {"scite-spans": "scite", **{n: n for n in ("medcaus", "because", "fincausal")}}.items()
    },
}


def causemine(*arguments: object) -> tuple[str, float]:
    """What the command printed, and its core-minutes."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    output = subprocess.run(["causemine", *map(str, arguments)], stdout=subprocess.PIPE, text=True, check=True).stdout
    return output, (sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before) / 60


def figures(model: Path | str, test: Path, training: Path) -> dict[str, object]:
    output, _ = causemine("evaluate", "--model", model, "--data", test, "--seen", training, "--json")
    *groups, overall = (
        json.loads(line, parse_float=lambda text: round(float(text), 4)) for line in output.splitlines()
    )
    kept = {name: value for name, value in overall.items() if name.startswith(("triplet", "span", "partial", "unseen"))}
    return kept | {f"{by}_{row[by]}_f1": row["f1"] for by in ("tag", "distance") for row in groups if by in row}


def record(result: dict[str, object], lock: Path) -> None:
    with FileLock(lock):
        earlier = map(json.loads, RESULTS.read_text().splitlines()) if RESULTS.exists() else ()
        results = {tuple(row[key] for key in KEY): row for row in (*earlier, result)}
        RESULTS.write_text("".join(json.dumps(results[key]) + "\n" for key in sorted(results)))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter, allow_abbrev=False
    )
    parser.add_argument("recipe")
    parser.add_argument("name", choices=SETS, help="the set")
    parser.add_argument("--also", nargs="+", choices=SETS, default=[], help="other sets to test on")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--sets", type=Path, default=Path("../shared/data/benchmarks"))
    parser.add_argument("--models", type=Path, default=Path("build/models"))
    arguments, options = parser.parse_known_args()
    model, trained_on, minutes = arguments.recipe, "", 0.0
    training = arguments.sets / SETS[arguments.name][0]
    arguments.models.mkdir(parents=True, exist_ok=True)
    if model not in ("default", "fast"):
        model, trained_on = arguments.models / f"{arguments.recipe}-{arguments.name}-{arguments.seed}", arguments.name
        _, minutes = causemine(
            "train",
            "--recipe",
            arguments.recipe,
            "--data",
            training,
            "--out",
            model,
            "--seed",
            arguments.seed,
            *options,
        )
    for name in (arguments.name, *arguments.also):
        own_training, test = (arguments.sets / path for path in SETS[name])
        result = dict(zip(KEY, (arguments.recipe, trained_on, name, arguments.seed), strict=True))
        result |= {"options": options, "core_minutes": round(minutes, 1), **figures(model, test, own_training)}
        print(json.dumps(result))
        record(result, arguments.models / "results.lock")


if __name__ == "__main__":
    main()
