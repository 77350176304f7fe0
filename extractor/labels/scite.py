"""The SCITE corpus's XML."""

import re
import warnings
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

from causemine.extractor.claim import SIDES, LabelledSentence
from causemine.extractor.labels.claims import parse_claim


def read_scite(path: Path) -> Iterator[LabelledSentence]:
    for item in ElementTree.parse(path).iter("item"):
        text, marks = "", {}
        for place, part in enumerate(re.split(r"<(/?e\d+)>", item.findtext("sentence", ""))):
            if place % 2:
                marks[part] = len(text)
            else:
                text += part
        label = item.get("label", "")
        pairs = re.findall(r"\((e\d+),\s*(e\d+)\)", label)
        if not label.lower().startswith("cause-effect" if pairs else "non-causal"):
            raise ValueError(f"item {item.get('id')} has the label {label!r}: use Non-Causal or Cause-Effect((e1,e2))")
        try:
            claims = tuple(
                parse_claim(text, {side: (marks[e], marks[f"/{e}"]) for side, e in zip(SIDES, pair, strict=True)})
                for pair in pairs
            )
        except (KeyError, ValueError) as error:
            warnings.warn(f"{path}: item {item.get('id')} is left out, as its markup is broken: {error}", stacklevel=2)
        else:
            yield LabelledSentence(f"{path.stem}/{item.get('id')}", path.stem, text, claims)
