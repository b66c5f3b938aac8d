"""Imports run one way, and the heavy ones wait until they are needed."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

import helpers

PACKAGE = Path(helpers.__file__).parent
LAYERS = {
    "runtime": 0,
    "data": 1,
    "models": 2,
    "naive": 2,
    "evaluation": 3,
    "plots": 3,
    "course": 4,
    "cli": 5,
}


@pytest.mark.parametrize("part", LAYERS)
def test_no_layer_imports_one_above_it(part):
    paths = [*PACKAGE.glob(f"{part}.py"), *PACKAGE.glob(f"{part}/**/*.py")]
    assert paths
    for path in paths:
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("helpers"):
                assert LAYERS[node.module.split(".")[1]] <= LAYERS[part], path


def test_the_core_models_load_no_compiler_and_no_plotting(data):
    job = """
import sys, helpers as h
from helpers.course import toy_ratings
for cls in (h.Baseline, h.UserKNN, h.ItemKNN, h.BiasedSVD, h.PureSVD):
    cls().fit(toy_ratings()).recommend("Ana")
    cls().fit(h.load_movielens().ratings).recommend(1)
print({"numba", "matplotlib"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", job], text=True).strip() == "set()"
