"""The site, built and served on loopback."""

import os
import subprocess
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

import pytest

from teaching.commands import ROOT
from tests.installed.sites import build_site, commands_under


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="session")
def site(tmp_path_factory, data):
    folder = tmp_path_factory.mktemp("site")
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=folder))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    url = f"http://127.0.0.1:{server.server_port}"
    build_site(ROOT, folder, SITE_URL=url)
    yield SimpleNamespace(url=url, folder=folder)
    server.shutdown()


@pytest.fixture(scope="session")
def shell():
    """Run commands as a student would: away from the checkout, with no environment active."""
    env = {k: v for k, v in os.environ.items() if k not in ("RECSYS_FIGURES", "PYTHONPATH")}
    env["PATH"] = f"{Path(sys.base_prefix, 'bin')}{os.pathsep}{os.defpath}"
    env["no_proxy"] = f"127.0.0.1,{env.get('no_proxy', '')}"

    def run(commands, folder):
        done = subprocess.run(
            ["bash", "-ec", commands], cwd=folder, env=env, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-3000:]
        return done.stdout

    return run


@pytest.fixture(scope="session")
def student(site, shell, tmp_path_factory):
    """A folder in which the install page's first commands have been typed."""
    *commands, last = commands_under("On your own computer", site.folder)
    assert last.startswith("jupyter lab")
    folder = tmp_path_factory.mktemp("home")
    shell("\n".join([*commands, "jupyter lab --version"]), folder)
    return folder
