"""Label Studio's JSON export: which tasks people have labelled, and which of their annotations counts."""

import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from causemine.extractor.claim import LabelledSentence
from causemine.extractor.errors import ExtractorError
from causemine.extractor.labels.annotation import Annotation, read_annotation, stands_in

Task = dict[str, Any]

EXPORT_AS_JSON = "Label Studio's CSV, TSV and JSON-MIN exports lose the arrows, so export as JSON"
MOST_NAMED = 10


def is_task(record: Any) -> bool:
    return isinstance(record, dict) and isinstance(record.get("data"), dict) and "claims" not in record


def read_tasks(path: Path, tasks: Sequence[Task]) -> Iterator[LabelledSentence]:
    """Faults are gathered, as each round of mending them costs the user another export."""
    remarks: dict[str, list[str]] = {}
    faults, labelled = [], 0
    fields = _text_fields(tasks)
    for number, task in enumerate(tasks, 1):
        name = str(task["id"]) if is_task(task) and "id" in task else f"at place {number}"
        try:
            if not (annotations := _by_people(task)):
                remarks.setdefault("left out, as nobody has submitted an annotation", []).append(name)
                continue
            text = _text(task, fields)
            annotation = _agreed([read_annotation(text, each["result"]) for each in annotations])
        except KeyError as error:
            faults.append(f"task {name}: {error} is missing")
        except (ValueError, TypeError, AttributeError) as error:
            faults.append(f"task {name}: {error}")
        else:
            for ignored in sorted(annotation.ignored):
                remarks.setdefault(f"ignored {ignored}", []).append(name)
            labelled += 1
            # The same id in every export of a project, so that a newer export replaces an older one.
            place = f"project {task['project']}" if "project" in task else path.name
            corpus, sampled = (task["data"].get(key) for key in ("corpus", "sampled"))
            yield LabelledSentence(
                f"{place}/task {name}", str(corpus or "unnamed"), text, annotation.claims, str(sampled or "")
            )
    if faults:
        raise ExtractorError(f"{path}: {_some(faults, '; ')}. Mend that in Label Studio, and export again")
    if not labelled:
        raise ExtractorError(
            f"no task in {path} has an annotation that someone submitted, and predictions are not labels: "
            "label the tasks in Label Studio, and give its JSON export"
        )
    for remark, names in remarks.items():
        warnings.warn(f"{path}: {remark}: task {_some(names, ', ')}", stacklevel=2)


def _by_people(task: Task) -> list[dict[str, Any]]:
    if not is_task(task):
        raise ValueError("it has no `data`, unlike the file's first task")
    # "Create Annotations From Predictions" copies them unseen, so that no time was spent on them.
    submitted = [
        annotation
        for annotation in task.get("annotations") or ()
        if not annotation.get("was_cancelled")
        and not (annotation.get("parent_prediction") and annotation.get("lead_time") is None)
    ]
    return [annotation for annotation in submitted if annotation.get("ground_truth")] or submitted


def _agreed(annotations: Sequence[Annotation]) -> Annotation:
    if len({annotation.claims for annotation in annotations}) > 1:
        raise ValueError(f"its {len(annotations)} annotations differ, so keep one, or mark one as ground truth")
    return Annotation(annotations[0].claims, {ignored for each in annotations for ignored in each.ignored})


def _text_fields(tasks: Sequence[Task]) -> list[str]:
    """The export does not say which field of the data was shown: `text`, or else those that hold the first span."""
    try:
        task, value = next(
            (task, result["value"])
            for task in tasks
            for annotation in _by_people(task)
            for result in annotation["result"]
            if result["type"] == "labels"
        )
        fields = [key for key, text in task["data"].items() if isinstance(text, str) and stands_in(text, value)]
    except (StopIteration, KeyError, ValueError, TypeError, AttributeError):  # a fault is named with its task later
        fields = []
    return fields if fields and "text" not in fields else ["text"]


def _text(task: Task, fields: Sequence[str]) -> str:
    texts = {task["data"].get(field) for field in fields}
    if len(texts) > 1 or not isinstance(text := texts.pop(), str):
        raise ValueError(f"it is not clear which of {', '.join(task['data'])} was labelled, so name that field `text`")
    return text


def _some(items: Sequence[str], separator: str) -> str:
    more = f"{separator}and {len(items) - MOST_NAMED:,} more" if len(items) > MOST_NAMED else ""
    return separator.join(items[:MOST_NAMED]) + more
