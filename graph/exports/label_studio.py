"""Sentences as Label Studio tasks, with their claims filled in. `causemine train` reads what comes back."""

import json
from pathlib import Path
from typing import Any

from causemine.graph.exports.uncertain import least_certain
from causemine.graph.queries.tables import Tables

DEFAULT_TASKS = 500
SIDES = ("cause", "effect")
LABELLING_CONFIG = """\
<View>
  <Labels name="side" toName="text">
    <Label value="cause" background="#e69f00"/>
    <Label value="effect" background="#56b4e9"/>
    <Label value="both" background="#009e73"/>
  </Labels>
  <View style="margin-top: 3em">
    <Text name="text" value="$text"/>
  </View>
  <Relations choice="multiple">
    <Relation value="causes"/>
    <Relation value="reduces"/>
    <Relation value="affects"/>
    <Relation value="hedged"/>
    <Relation value="denied"/>
    <Relation value="vague cause"/>
    <Relation value="vague effect"/>
  </Relations>
</View>"""


def write_tasks(tables: Tables, path: Path, limit: int | None) -> int:
    count = 0
    with path.open("w", encoding="utf-8") as file:
        file.write("[")
        for count, sentence in enumerate(least_certain(tables, DEFAULT_TASKS if limit is None else limit), 1):
            file.write(("\n" if count == 1 else ",\n") + json.dumps(_task(sentence)))
        file.write("\n]\n")
    return count


def _task(sentence: dict[str, Any]) -> dict[str, Any]:
    text = sentence["sentence"].replace("\0", " ")  # a browser drops it, which would shift the spans
    roles: dict[tuple[int, ...], str] = {}
    arrows = []
    for claim in sentence["claims"]:
        for side in SIDES:
            span = tuple(claim[side])
            roles[span] = side if roles.get(span, side) == side else "both"
        status = [] if claim["status"] == "asserted" else [claim["status"]]
        labels = [claim["relation"], *status, *(f"vague {side}" for side in claim["vague"])]
        ends = {"from_id": _span_id(*claim["cause"]), "to_id": _span_id(*claim["effect"])}
        arrows.append({"type": "relation", **ends, "direction": "right", "labels": labels})
    spans = [
        {
            "id": _span_id(start, end),
            "type": "labels",
            "from_name": "side",
            "to_name": "text",
            "value": {"start": start, "end": end, "text": text[start:end], "labels": [role]},
        }
        for (start, end), role in sorted(roles.items())
    ]
    prediction = {"model_version": "causemine", "score": round(sentence["certainty"], 4), "result": spans + arrows}
    data = {"text": text, "file": sentence["file"], "doc_id": sentence["doc_id"], "sampled": "unsure"}
    return {"data": data, "predictions": [prediction]}


def _span_id(start: int, end: int) -> str:
    """By this prefix the reader tells a span whose claim was rejected from one that was never linked."""
    return f"causemine-{start}-{end}"
