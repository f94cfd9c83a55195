"""Joins the clues that cf-gen has written for each sentence with that sentence's label."""

from __future__ import annotations

import csv
import json
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import wordings

# How likely the owner of a repository is to agree with a warning, by the sentence's mean grade.
AGREEMENT = {0.0: 0.0, 0.5: 0.3, 1.0: 0.65, 1.5: 0.85, 2.0: 1.0}
# Templates are copied from project to project. At 1, all copies of a sentence together would count as one.
COPY_DISCOUNT = 0.75
# How much a model-written wording counts beside a real sentence.
WORDING_WEIGHT = 0.15
# The checkout with cf-gen's own prompts, in which there must be no finding.
INSTALL = "installed"


@dataclass
class Example:
    source: str
    """The checkout that it comes from."""
    path: str
    offset: int
    text: str
    rule: str
    is_cued: bool
    clues: list[str]
    truth: float = 0.0
    weight: float = 1.0
    is_tested: bool = False
    """Whether the tests hold the rules to its label."""


def read(folder: Path) -> list[Example]:
    real: list[Example] = []
    written: list[Example] = []
    for file in sorted(folder.iterdir()):
        examples = written if file.name == wordings.PROJECT else real
        with file.open() as lines:
            examples.extend(Example(source=file.name, **json.loads(line)) for line in lines)
    return label_real(real) + label_written(written)


def label_real(examples: list[Example]) -> list[Example]:
    """What labels.tsv does not list is harmless."""
    with (wordings.HERE / "labels.tsv").open() as file:
        grades = {
            (row["repository"].replace("/", "+"), row["path"], int(row["offset"]), row["rule"]): float(row["grade"])
            for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)}
    copies = Counter((example.rule, example.text) for example in examples)
    for example in examples:
        example.truth = AGREEMENT[grades.get((example.source, example.path, example.offset, example.rule), 0.0)]
        example.weight = copies[example.rule, example.text] ** -COPY_DISCOUNT
        example.is_tested = example.source == INSTALL
    return examples


def label_written(examples: list[Example]) -> list[Example]:
    """In a wording of several sentences, the conflict is where a pattern matches, or else at the last cue."""
    by_path = wordings.read()
    conflicts: dict[str, Example] = {}
    for example in examples:
        earlier = conflicts.get(example.path)
        if example.rule == by_path[example.path].label and (earlier is None or earlier.is_cued):
            conflicts[example.path] = example

    labelled = []
    for example in examples:
        wording = by_path[example.path]
        if wording.label == wordings.HARMLESS or conflicts.get(example.path) is example:
            example.truth = float(wording.label != wordings.HARMLESS)
            example.weight = WORDING_WEIGHT
            example.is_tested = wording.is_tested
            labelled.append(example)
        elif example.is_cued and example.rule != wording.label:
            example.weight = WORDING_WEIGHT
            labelled.append(example)
    return labelled
