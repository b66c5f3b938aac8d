"""Chapter 12 on a reader's own files: it runs to its end, and says only what is true of them."""

import re

import nbformat
import numpy as np
import pandas as pd
import pytest

from benchmarks.generate import generate
from helpers.course.folders import packaged_notebooks
from helpers.course.runner import run_notebook

CHAPTER = packaged_notebooks() / "12_your_own_data.ipynb"


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Run the chapter on a table. Returns its printed text, its first two verdicts and its CSV."""
    monkeypatch.delenv("RECSYS_FIGURES")
    monkeypatch.delenv("MOVIELENS_DIR", raising=False)  # a reader's own file needs no MovieLens
    monkeypatch.setenv("MOVIELENS_CACHE", str(tmp_path / "empty"))
    monkeypatch.setenv("MOVIELENS_SOURCE", "pypi")
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    for folder in ("notebooks", "build"):
        (tmp_path / folder).mkdir()

    def run(ratings, **extras):
        source = tmp_path / "build" / "recommendations.csv"  # where it is most in the way
        ratings.to_csv(source, index=False)
        before = source.read_bytes()
        notebook = nbformat.read(CHAPTER, 4)
        [cell] = [c for c in notebook.cells if "parameters" in c.metadata.get("tags", [])]
        for name, value in {"PATH": source, **extras}.items():
            cell.source = cell.source.replace(f"{name} = None", f"{name} = {str(value)!r}")
        nbformat.write(notebook, path := tmp_path / "notebooks" / CHAPTER.name)
        run_notebook(path, path)

        outputs = [out for c in nbformat.read(path, 4).cells for out in c.get("outputs", [])]
        text = "".join(out.get("text", "") for out in outputs)
        assert source.read_bytes() == before
        assert str(tmp_path) not in text and "Warning" not in text
        assert {figure.name[:4] for figure in (tmp_path / "figures").iterdir()} == {"own_"}
        target = source.with_name("recommendations_recommendations.csv")
        lists = pd.read_csv(target, dtype=str, keep_default_na=False)
        return text, re.findall("^Verdict: (.*)", text, re.MULTILINE)[:2], lists

    return run


def test_planted_tastes_are_found_on_any_scale(run, tmp_path):
    """Two camps, each of which loves its own half of the items and mostly rates those."""
    rng = np.random.default_rng(0)
    user, item = np.divmod(np.arange(120 * 60), 60)
    own = user % 2 == item % 2
    rating = np.where(own, 50, -50) + rng.integers(-20, 21, len(own))
    ratings = pd.DataFrame({"user": user, "item": item, "rating": rating})
    ratings = ratings[rng.random(len(own)) < np.where(own, 0.5, 0.15)]
    titles = tmp_path / "titles.csv"
    titles.write_text("id;name\n" + "".join(f"{i};Poème {i}\n" for i in range(60)), "cp1252")

    _, verdicts, lists = run(ratings, TITLES=titles)

    assert verdicts[0].endswith("beats Baseline.") and verdicts[1].endswith("beats Popularity.")
    assert (lists.title == "Poème " + lists.item).all()
    pairs = lists[["user", "item"]].astype(int)
    assert len(pairs) == 1200 and pairs.merge(ratings).empty
    assert (pairs.user % 2 == pairs.item % 2).mean() > 0.9


def test_a_class_of_twenty_with_awkward_names_is_too_thin(run):
    names = dict(enumerate(["=1+1", "<b>", "$a$", "007", "7"], start=1))
    ratings = generate(20, 15, 150).drop(columns="timestamp")
    for side in ("user", "item"):
        ratings[side] = [names.get(number, f"{side} {number}") for number in ratings[side]]

    text, verdicts, lists = run(pd.concat([ratings, ratings.head(1)]))

    assert ["too thin" in verdict for verdict in verdicts] == [True, True]
    assert "Dropped 1 repeated" in text and "Popularity made lists" in text
    ids = set(lists.user) | set(lists.item)
    assert {"'=1+1", "<b>", "$a$", "007", "7"} <= ids and "=1+1" not in ids


def test_single_purchases_leave_nothing_to_test_and_still_get_lists(run):
    ratings = pd.DataFrame({"user": range(60), "item": np.arange(60) % 4, "rating": 0.1})

    text, verdicts, lists = run(ratings)

    assert verdicts == [
        f"the data is too thin to tell models apart. Keep {yardstick}."
        for yardstick in ("Baseline", "Popularity")
    ]
    assert "All ratings are equal" in text and "100% of users have one rating" in text
    assert len(lists) == 60 * 3
