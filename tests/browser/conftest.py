"""Pages made by the binary, opened in the Chromium on PATH with no network.

Build first. `CHECKLIST_BINARY` names the binary, if it is not the debug build.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlencode

import pytest
from playwright.sync_api import sync_playwright

HERE = Path(__file__).parent
BINARY = Path(os.environ.get("CHECKLIST_BINARY", HERE / "../../target/debug/checklist")).resolve()
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]


def model(function):
    return f"python:{HERE / 'models.py'}:{function}"


@pytest.fixture(scope="session")
def make(tmp_path_factory):
    """Runs the binary with `--html` in a new folder that holds `files`, and gives the page."""

    def make(*arguments, models, files=None, exits=1):
        folder = tmp_path_factory.mktemp("run")
        shutil.copy(HERE / "suite.yaml", folder)
        for name, text in (files or {}).items():
            (folder / name).write_text(text, encoding="utf-8")
        flags = [part for flag, function in models for part in (flag, model(function))]
        command = [BINARY, *arguments, *flags, "--python", sys.executable, "--html", "page.html"]
        environment = {**os.environ, "CHECKLIST_CACHE_DIR": str(folder / "cache")}
        ran = subprocess.run(command, cwd=folder, env=environment, capture_output=True, check=False)
        assert ran.returncode == exits, ran.stderr.decode()
        return folder / "page.html"

    return make


@pytest.fixture(scope="session")
def report(make):
    return make("run", "suite.yaml", models=[("--model", "careful")])


@pytest.fixture(scope="session")
def compared(make):
    models = [("--baseline-model", "careful"), ("--model", "careless")]
    return make("run", "suite.yaml", models=models)


@pytest.fixture(scope="session")
def side_by_side(make):
    return make("run", "suite.yaml", models=[("--model", "careful"), ("--model", "careless")])


@pytest.fixture(scope="session")
def evaluation(make):
    """45 teams of 4 rows. In each, the last row is sent to the team before."""
    rows = [
        f"ticket {row} for {(team - (row == 3)) % 45},Team {team},{'web' if row < 2 else 'mail'}"
        for team in range(45)
        for row in range(4)
    ]
    suite = """
name: Routing
data: {tickets: {file: tickets.csv, text: text, label: label}}
evaluate: [{name: held-out, data: tickets, top_k: [1, 2], slices: [channel], min_top_k: {1: 0.8}}]
"""
    files = {"tickets.csv": "\n".join(["text,label,channel", *rows]), "suite.yaml": suite}
    return make("run", "suite.yaml", models=[("--model", "router")], files=files)


@pytest.fixture(scope="session")
def browser():
    chromium = shutil.which("chromium") or shutil.which("google-chrome")
    assert chromium, "these tests need chromium on PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def visit(browser):
    """Opens a page. An error, a breach of its policy, a dialog or a request fails the test."""
    contexts, faults = [], []

    def visit(path, state=None, **settings):
        contexts.append(browser.new_context(offline=True, **settings))
        page = contexts[-1].new_page()
        page.on("pageerror", faults.append)
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on("console", lambda message: faults.append(message.text))
        page.on("request", lambda r: r.url.startswith(path.as_uri()) or faults.append(r.url))
        page.goto(f"{path.as_uri()}#{state if isinstance(state, str) else urlencode(state or {})}")
        if settings.get("java_script_enabled", True):
            page.wait_for_selector("main[aria-busy=false]")
        return page

    yield visit
    for context in contexts:
        context.close()
    assert faults == []
