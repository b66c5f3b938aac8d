"""Marks that run a test on each chapter, and the files of earlier releases."""

import re
import shutil
import subprocess

import pytest

from helpers.course.needs import lacks_deep
from teaching.build import CHAPTERS, ROOT, exercises_of


def _each(chapters):
    return pytest.mark.parametrize("chapter", chapters, ids=lambda path: path.stem)


each_chapter = _each(CHAPTERS)
each_runnable_chapter = _each([chapter for chapter in CHAPTERS if not lacks_deep(chapter)])


def checked(chapter):
    return {number: each for number, each in exercises_of(chapter).items() if not each.is_open}


def verdicts(cells):
    outputs = [out for cell in cells for out in cell.get("outputs", [])]
    texts = "\n".join(out.get("data", {}).get("text/plain", "") for out in outputs)
    return dict(re.findall(r"^Exercise (\d+\.\d+): ([\w ]+)", texts, re.MULTILINE))


def released(commit, path):
    """A file as it was in a release."""
    if not ((ROOT / ".git").exists() and shutil.which("git")):
        pytest.skip("Earlier releases are read with git, from a clone.")
    return subprocess.check_output(["git", "show", f"{commit}:{path}"], cwd=ROOT)
