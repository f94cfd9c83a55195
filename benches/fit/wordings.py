"""Lays the model-written wordings out as a project, so that they are read as real prompts are."""

from __future__ import annotations

import random
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).parent
PROJECT = "wordings"
HARMLESS = "harmless"
# A wording has no heading of its own to go by, and that must not become a sign of a conflict.
TITLES = ["", "# Notes\n\n", "# Rules\n\n", "## Guidelines\n\n", "## How we work\n\n", "# Project\n\n## General\n\n"]
# A wording of so few words means the same in a command.
MAX_WORDS_IN_COMMAND = 6


@dataclass(frozen=True)
class Wording:
    label: str
    text: str
    is_tested: bool
    """Whether the tests hold the rules to it."""


def read() -> dict[str, Wording]:
    """Each wording, by the path of its file in the project."""
    wordings = []
    for file in sorted((HERE / "../../tests/policy/wordings").iterdir()):
        for line in file.read_text().splitlines():
            wordings.append(Wording(file.stem, line.removeprefix("? "), not line.startswith("? ")))
    for line in (HERE / "wordings.tsv").read_text().splitlines():
        label, text = line.split("\t")
        wordings.append(Wording(label, text, is_tested=False))

    by_path = {}
    for number, wording in enumerate(wordings):
        by_path[f".kiro/steering/{number}.md"] = wording
        if wording.text.isascii() and len(wording.text.split()) <= MAX_WORDS_IN_COMMAND:
            by_path[f".claude/commands/{number}.md"] = wording
    return by_path


def write(project: Path) -> None:
    shutil.rmtree(project, ignore_errors=True)
    subprocess.run(["git", "init", "--quiet", project], check=True)
    for path, wording in read().items():
        text = wording.text.replace("\\n", "\n") + "\n"
        if not wording.is_tested or random.Random(path).random() < 0.5:
            rng = random.Random(text)
            bullet = rng.choice(["", "- "]) if text[0].isalpha() else ""
            text = rng.choice(TITLES) + bullet + text
        (project / path).parent.mkdir(parents=True, exist_ok=True)
        (project / path).write_text(text)


if __name__ == "__main__":
    write(Path(sys.argv[1], PROJECT))
