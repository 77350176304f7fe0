"""Write the results in published.jsonl into the tables of docs/scite-paper.md and docs/cross-domain.md."""

import json
import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from statistics import mean, stdev

from published import RESULTS

DOCS = Path(__file__).parents[1] / "docs"
NOT_RUN = "not run"
# Li et al. 2021, tables 3 and 5: the system's name there, and its triplet F1.
SCITE_PAPER = {
    "scite-best": ("", None),
    "scite": ("SCITE", 0.8455),
    "scite-general": ("SCITE, general tagging scheme", 0.7682),
    "flair-bilstm-mhsa-crf": ("Flair-BiLSTM-MHSA-CRF", 0.8438),
    "flair-bilstm-crf": ("Flair-BiLSTM-CRF", 0.8382),
    "flair-clstm-bilstm-crf": ("Flair+CLSTM-BiLSTM-CRF", 0.8343),
    "": ("ELMo-BiLSTM-CRF", 0.8379),
    "bert-bilstm-crf": ("BERT-BiLSTM-CRF", 0.8243),
    "bilstm-mhsa-crf": ("BiLSTM-MHSA-CRF", 0.8137),
    "bilstm-crf": ("BiLSTM-CRF", 0.7884),
    "ccnn-bilstm-crf": ("CCNN-BiLSTM-CRF", 0.7780),
    "clstm-bilstm-crf": ("CLSTM-BiLSTM-CRF", 0.7757),
    "bilstm-softmax": ("BiLSTM-softmax", 0.7682),
    "idcnn-crf": ("IDCNN-CRF", 0.7288),
    "idcnn-softmax": ("IDCNN-softmax", 0.7258),
    "rules-bayesian": ("Rules+Bayesian", 0.5959),
    "causalnet": ("CausalNet", 0.5761),
}
# Its table 4: the F1 of C, E and Emb.
SCITE_TAGS = {
    "scite-best": "",
    "scite": "0.900, 0.914, 0.295",
    "flair-bilstm-crf": "0.892, 0.908, 0.220",
    "bilstm-crf": "0.872, 0.891, 0.157",
}
SETS = {"scite-spans": "SCITE", "medcaus": "MedCaus", "because": "BeCauSE", "fincausal": "FinCausal"}
# Saha et al. 2023, tables 2 to 5: exact and partial span F1 on each of SETS. SpERT's are at the 99th percentile.
STUDY = {
    "one-pair": ("",) * 4,
    "spert": ("90.37 (89.22)", "65.93 (80.73)", "53.73 (66.92)", "68.53 (82.18)"),
    "bert-tagger": ("90.14 (91.29)", "60.75 (75.29)", "51.92 (67.51)", "70.18 (79.41)"),
    "scite": ("88.91 (90.19)", "56.79 (68.98)", "37.25 (55.65)", "68.14 (79.77)"),
    "gce": ("85.52 (88.04)", "55.61 (69.68)", "24.24 (51.58)", "51.70 (72.14)"),
}
ROWS = [json.loads(line) for line in RESULTS.read_text().splitlines()]


def runs(recipe: str, trained_on: str, tested_on: str) -> list[dict]:
    return [r for r in ROWS if (r["recipe"], r["trained_on"], r["tested_on"]) == (recipe, trained_on, tested_on)]


def average(found: list[dict], figure: str) -> float:
    return mean(run[figure] for run in found)


def spans(found: list[dict], prefix: str = "") -> str:
    exact, partial = (100 * average(found, f"{prefix}{kind}_f1") for kind in ("span", "partial_span"))
    return f"{exact:.2f} ({partial:.2f})"


def settings(run: dict) -> str:
    """The model that it starts from, and the settings that differ from the recipe, other than the embeddings."""
    given = [
        f"--from {value}" if flag == "--from" else value
        for flag, value in pairwise(run["options"])
        if flag == "--from" or value.startswith(("training.", "encoder.", "heads."))
    ]
    return ", ".join(f"`{option}`" for option in given)


def scite_systems() -> Iterator[list[str]]:
    yield ["system", "recipe", "published F1", "our F1", "precision", "recall", "seeds", "core-minutes", "`--set`"]
    for recipe, (system, published) in SCITE_PAPER.items():
        row = [system, recipe and f"`{recipe}`", f"{published:.4f}" if published else ""]
        if not (found := runs(recipe, "scite", "scite")):
            yield [*row, NOT_RUN, *[""] * 5]
            continue
        spread = f" ± {stdev(run['triplet_f1'] for run in found):.3f}" if len(found) > 1 else ""
        row += [f"{average(found, 'triplet_f1'):.3f}{spread}"]
        row += [f"{average(found, f'triplet_{figure}'):.3f}" for figure in ("precision", "recall")]
        row += [", ".join(str(run["seed"]) for run in found), f"{average(found, 'core_minutes'):.1f}"]
        yield [*row, settings(found[0])]


def scite_tags() -> Iterator[list[str]]:
    yield ["recipe", "published F1 of C, E, Emb", "ours", "triplet F1 at 1 to 5, 6 to 10, and over 10 words"]
    for recipe, published in SCITE_TAGS.items():
        found = runs(recipe, "scite", "scite")
        groups = (("tag_C", "tag_E", "tag_Emb"), ("distance_1-5", "distance_6-10", "distance_over 10"))
        cells = (", ".join(f"{average(found, f'{name}_f1'):.3f}" for name in g) if found else NOT_RUN for g in groups)
        yield [f"`{recipe}`", published, *cells]


def study_systems() -> Iterator[list[str]]:
    yield ["set", "recipe", "published", "ours", "without seen sentences", "core-minutes", "`--from`, `--set`"]
    for place, (name, title) in enumerate(SETS.items()):
        for recipe, published in STUDY.items():
            row = [title, f"`{recipe}`", published[place]]
            if found := runs(recipe, name, name):
                minutes = f"{average(found, 'core_minutes'):.1f}"
                yield [*row, spans(found), spans(found, "unseen_"), minutes, settings(found[0])]
            else:
                yield [*row, NOT_RUN, "", "", ""]


def across_sets() -> Iterator[list[str]]:
    yield ["trained on", "tested on", *SETS.values()]
    for title, recipe, trained_on in (*((t, "one-pair", n) for n, t in SETS.items()), ("`default`", "default", "")):
        results = [runs(recipe, trained_on, name) for name in SETS]
        for part, prefix in (("all", ""), ("unseen", "unseen_")):
            yield [title * (not prefix), part, *(spans(found, prefix) if found else NOT_RUN for found in results)]


def main() -> None:
    for page, tables in {
        "scite-paper": (scite_systems, scite_tags),
        "cross-domain": (study_systems, across_sets),
    }.items():
        text = (DOCS / f"{page}.md").read_text(encoding="utf-8")
        for table in tables:
            header, *rows = table()
            lines = "".join(f"| {' | '.join(row)} |\n" for row in (header, ["---"] * len(header), *rows))
            text = re.sub(rf"(<!-- {table.__name__} -->\n)(?:\|.*\n)*", rf"\1{lines}", text)
        (DOCS / f"{page}.md").write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
