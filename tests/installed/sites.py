"""Building a site, and reading its pages."""

import html
import os
import re
import subprocess
import sys

ACTIVE = ". .venv/bin/activate\n"


def build_site(source, folder, **settings):
    """As `make site` does, with the code of `source`."""
    options = ["-q", "-E", "-W", "-c", "docs", "-d", folder.with_name(f"{folder.name}-doctrees")]
    settings = os.environ | {"PYTHONPATH": str(source)} | settings
    subprocess.run(
        [sys.executable, "-m", "sphinx", *options, ".", folder],
        cwd=source,
        env=settings,
        check=True,
    )


def commands_under(heading, site_folder):
    """The lines of the first block of code after a heading of the install page."""
    page = (site_folder / "docs" / "install.html").read_text("utf-8")
    block = re.search(rf"<h\d>{heading}<.*?<pre>(.*?)</pre>", page, re.DOTALL)[1]
    return html.unescape(re.sub("<.*?>", "", block)).strip().splitlines()


def broken_links(site_folder):
    broken = []
    for page in site_folder.rglob("*.html"):
        text = page.read_text("utf-8")
        for link in re.findall(r'<(?:a|img)\b[^>]*(?:href|src)="([^"#?:]+)["#?]', text):
            if "_static" not in page.parts and not (page.parent / link).exists():
                broken.append((page.name, link))
    return broken


def pages_with(text, site_folder):
    pages = sorted(site_folder.rglob("*.html"))
    found = [page for page in pages if text in page.read_text("utf-8")]
    return [page.relative_to(site_folder).as_posix() for page in found]
