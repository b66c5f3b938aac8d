"""The quiz questions of a chapter, which its deck and the question bank share."""

import re
from pathlib import Path
from typing import NamedTuple

import nbformat

FORM = re.compile(
    r"\*\*(?P<number>\d+)\. (?P<question>.+?)\*\*\s+"
    r"(?P<options>- \*\*A\.\*\* .+?)\s+"
    r"<details><summary>Answer</summary>\s+"
    r"\*\*(?P<right>[A-Z])\.\*\* (?P<reason>.+?)\s+</details>",
    re.DOTALL,
)
OPTION = re.compile(r"^- \*\*([A-Z])\.\*\* ", re.MULTILINE)


class Question(NamedTuple):
    """Its texts are Markdown."""

    number: int
    text: str
    options: dict[str, str]  # by letter
    right: str  # a letter
    reason: str


def _options(listed: str) -> dict[str, str]:
    _, *pieces = OPTION.split(listed)
    letters = pieces[::2]
    texts = [text.strip() for text in pieces[1::2]]
    return dict(zip(letters, texts, strict=True))


def questions_of(notebook: Path) -> list[Question]:
    questions = []
    for at, cell in enumerate(nbformat.read(notebook, 4).cells, start=1):
        if "quiz" not in cell.metadata.get("tags", []):
            continue
        found = FORM.fullmatch(cell.source.strip())
        if not found or found["right"] not in _options(found["options"]):
            raise ValueError(
                f"Cell {at} of {notebook.name} is tagged `quiz`, but is not in a quiz's form: a "
                "numbered question in bold, lettered options, and a folded answer that starts "
                "with one of their letters. Copy a question from another chapter."
            )
        options = _options(found["options"])
        number = int(found["number"])
        questions.append(
            Question(number, found["question"], options, found["right"], found["reason"])
        )
    return questions
