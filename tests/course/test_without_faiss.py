"""Chapter 17 runs where Faiss is missing, or is installed and will not load."""

import ast
import sys
from pathlib import Path

import nbformat
import pytest

ROOT = Path(__file__).parents[2]
CHAPTER = nbformat.read(ROOT / "notebooks" / "17_pipeline.ipynb", 4)
CODE = [cell.source for cell in CHAPTER.cells if cell.cell_type == "code"]
WITH_FAISS = [source for source in CODE if "faiss" in source]
OTHERS = [source for source in CODE if "faiss" not in source]


@pytest.fixture(params=["missing", "broken"])
def no_faiss(request, monkeypatch, tmp_path):
    if request.param == "missing":
        monkeypatch.setitem(sys.modules, "faiss", None)
    else:
        (tmp_path / "faiss.py").write_text("raise ImportError('DLL load failed')")
        monkeypatch.syspath_prepend(tmp_path)
        monkeypatch.delitem(sys.modules, "faiss", raising=False)


def names(sources, context):
    """The variables that these cells read (`ast.Load`), or that they set (`ast.Store`)."""
    nodes = ast.walk(ast.parse("\n".join(sources)))
    return {node.id for node in nodes if isinstance(node, ast.Name) and type(node.ctx) is context}


def test_each_cell_that_needs_faiss_says_that_it_has_none(no_faiss, capsys):
    assert WITH_FAISS
    for source in WITH_FAISS:
        exec(source, {})
        assert "Faiss could not be imported" in capsys.readouterr().out


def test_no_other_cell_needs_what_those_cells_make():
    made_only_there = names(WITH_FAISS, ast.Store) - names(OTHERS, ast.Store)
    assert made_only_there
    assert not made_only_there & names(OTHERS, ast.Load)


def test_the_package_never_imports_faiss():
    for path in (ROOT / "helpers").rglob("*.py"):
        assert "faiss" not in path.read_text("utf-8"), path
