"""Read labelled sentences: the claims format, Label Studio's export, SpERT's JSON and the SCITE corpus's XML."""

from causemine.extractor.labels.reading import latest, read_labels

__all__ = ["latest", "read_labels"]
