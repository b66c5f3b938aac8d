"""A chapter's page: its figures' alt text, pictures of its controls, and links to its files."""

import json
from pathlib import Path
from typing import Any

from helpers.course.widgets import NOT_RUNNING
from teaching.decks import has_deck

PICTURES = Path(__file__).parents[1] / "_static" / "controls"
CONTROLS = """\
<figure class="controls">
<img src="../_static/controls/{stem}.png" alt="This cell's controls, above their first result">
<figcaption>A picture of the controls. To use them, <a href="../docs/install.html">run the
notebook</a>.</figcaption>
</figure>"""


def move_alt_text(cell: dict[str, Any], output: dict[str, Any]) -> None:
    """`save_figure` puts it on the output, and myst-nb looks for it on the cell."""
    if image := output.get("metadata", {}).pop("image/png", None):
        options = {"alt": image["alt"], "width": f"{image['width']}px"}
        cell["metadata"]["mystnb"] = {"image": options}


def picture_controls(stem: str, output: dict[str, Any]) -> None:
    text = "".join(output.get("data", {}).get("text/plain", ""))
    if text == NOT_RUNNING and (PICTURES / f"{stem}.png").exists():
        output["data"] = {"text/html": CONTROLS.format(stem=stem)}


def links(stem: str) -> str:
    found = [
        f'<a href="../downloads/{stem}.ipynb" download>Download the notebook</a>',
        f'<a href="../downloads/colab/{stem}.ipynb" download>For Colab</a>',
        '<a href="../docs/install.html">How to run it</a>',
    ]
    if has_deck(stem):
        found.append(f'<a href="../slides/{stem}.html">Slides</a>')
    return f"<p>{' · '.join(found)}</p>"


def prepare(app: Any, name: str, source: list[str]) -> None:
    if not name.startswith("notebooks/"):
        return
    stem = name.removeprefix("notebooks/")
    notebook = json.loads(source[0])
    for cell in notebook["cells"]:
        for output in cell.get("outputs", []):
            move_alt_text(cell, output)
            picture_controls(stem, output)
    title, _, rest = "".join(notebook["cells"][0]["source"]).partition("\n")
    notebook["cells"][0]["source"] = f"{title}\n\n{links(stem)}\n{rest}"
    source[0] = json.dumps(notebook)


def setup(app: Any) -> None:
    app.connect("source-read", prepare)
