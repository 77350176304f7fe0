"""Lay the answers to queries out for a terminal."""

import shutil
import textwrap
from itertools import groupby
from typing import Any

from causemine.graph.vocabulary import RELATION_WORDS
from causemine.jobs.terminal import counted, format_table, printable

Row = dict[str, Any]

NOTHING = {
    "causes": "No cause found.",
    "effects": "No effect found.",
    "search": "No concept found.",
    "evidence": "No sentence found. The cause comes first, and the effect second.",
    "paths": "No chain found. --max-steps and --tentative widen the search.",
}
LOOPS = {"causes": "reinforcing", "reduces": "balancing", "affects": "unknown"}
MAX_WIDTH = 120


def show_edges(rows: list[Row]) -> None:
    for place, row in enumerate(rows, 1):
        print(f"{place:>2}. {_chain([row['cause'], row['effect']], [row['relation']])}")
        support = f"{counted(row['sentences'], 'sentence')} in {counted(row['documents'], 'document')}"
        support += f", denied in {row['denied']:,}" if row["denied"] else ""
        _indented(f"score {row['score']:.2f}, {row['status']}, {support}")
        _indented(f"“{row['sentence']}” ({_origin(row)})")
        if row["also"]:
            _indented("also: " + "; ".join(f"{edge['cause']} → {edge['effect']}" for edge in row["also"]))


def show_concepts(rows: list[Row]) -> None:
    columns = ("concept", "mentions", "in_degree", "out_degree")
    print(format_table(("concept", "mentions", "causes", "effects"), ([row[name] for name in columns] for row in rows)))


def show_evidence(rows: list[Row]) -> None:
    for (stance, relation), claims in groupby(rows, lambda row: (row["stance"], row["edge_relation"])):
        print(f"{stance.capitalize()} “{RELATION_WORDS[relation]}”")
        for row in claims:
            copies = f", {counted(row['copies'], 'time')}" if row["copies"] > 1 else ""
            _indented(_marked(row), "  - ")
            _indented(f"{row['status']}, confidence {row['confidence']:.2f}{copies}; {_origin(row, url=True)}")


def show_paths(rows: list[Row]) -> None:
    for place, row in enumerate(rows, 1):
        print(f"{place:>2}. {_chain(row['concepts'], row['relations'])}")
        steps = ", ".join(
            counted(edge["sentences"], "sentence") + ("" if edge["status"] == "asserted" else f" ({edge['status']})")
            for edge in row["edges"]
        )
        _indented(f"score {row['score']:.2f}; overall {RELATION_WORDS[row['sign']]}; by step: {steps}")


def show_stats(rows: list[Row]) -> None:
    sections = []
    for kind, group in groupby(rows, lambda row: row["kind"]):
        header: tuple[str, ...]
        if kind == "count":
            header, cells = ("size", ""), [(row["name"], f"{row['count']:,}") for row in group]
            sections.append(format_table(header, cells))
        elif kind == "hub":
            hubs = ((row["name"], row["in_degree"], row["out_degree"], row["count"]) for row in group)
            sections.append(format_table(("hub", "causes", "effects", "mentions"), hubs))
        elif kind == "contested":
            pairs = (
                (row["name"], "; ".join(map(RELATION_WORDS.__getitem__, row["relations"])), row["count"], row["denied"])
                for row in group
            )
            sections.append(format_table(("contested pair", "stated as", "sentences", "denials"), pairs))
        else:
            loops = ((row["name"], LOOPS[row["sign"]], row["score"]) for row in group)
            sections.append(format_table(("feedback loop", "kind", "score"), loops))
    print("\n\n".join(sections))


def show_rows(rows: list[Row]) -> None:
    print(
        format_table(list(rows[0]), (["" if value is None else str(value) for value in row.values()] for row in rows))
    )


def _chain(concepts: list[str], relations: list[str]) -> str:
    steps = (f" —[{RELATION_WORDS[relation]}]→ {to}" for relation, to in zip(relations, concepts[1:], strict=True))
    return printable(concepts[0] + "".join(steps))


def _marked(claim: Row) -> str:
    """The sentence with its cause and its effect in brackets."""
    text = claim["sentence"]
    marks = [
        (claim[f"{side}_{end}"], mark) for side in ("cause", "effect") for end, mark in (("start", "["), ("end", "]"))
    ]
    for offset, mark in sorted(marks, key=lambda mark: (mark[0], mark[1] == "["), reverse=True):
        place = offset - claim["sentence_start"]
        text = text[:place] + mark + text[place:]
    return text


def _origin(row: Row, *, url: bool = False) -> str:
    name = row["title"] or f"{row['source'].rpartition('/')[2]}, {row['doc_id']}"
    return f"{name}, {row['url']}" if url and row["url"] else name


def _indented(text: str, first: str = "    ") -> None:
    width = min(shutil.get_terminal_size((MAX_WIDTH, 0)).columns, MAX_WIDTH)
    layout: dict[str, Any] = {"break_long_words": False, "break_on_hyphens": False, "subsequent_indent": "    "}
    print(textwrap.fill(printable(text), width, initial_indent=first, **layout))
