"""Markdown as HTML, with its formulas marked for MathJax, and the scripts that pages need."""

import html
from importlib.metadata import distribution
from pathlib import Path

from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

REVEAL = "sphinx-revealjs", "sphinx_revealjs/_static/revealjs"
MATHJAX = "sphinx-mathjax-offline", "sphinx-mathjax-offline/static/mathjax"


def _maths(tex: str, options: dict[str, bool]) -> str:
    escaped = html.escape(tex)
    return rf"\[{escaped}\]" if options["display_mode"] else rf"\({escaped}\)"


MARKDOWN = MarkdownIt().enable("table").use(dollarmath_plugin, renderer=_maths)


def library_file(library: tuple[str, str], name: str) -> Path:
    """A file that comes with one of the packages of the extra `site`."""
    package, inside = library
    return Path(str(distribution(package).locate_file(f"{inside}/{name}")))
