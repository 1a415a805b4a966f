"""Pages made by the binary, opened in the Chromium or the Firefox on PATH with no network.

Build first. `CHECKLIST_BINARY` names the binary, if it is not the debug build, and `CHECKLIST_AXE`
the script of axe-core, if it is not where `.ci/run` puts it.
"""

import functools
import json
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
AXE = Path(
    os.environ.get("CHECKLIST_AXE", HERE / "../../target/ci/node_modules/axe-core/axe.min.js")
)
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
        flags += ["--python", sys.executable] if models else []
        command = [BINARY, *arguments, *flags, "--html", "page.html", "--json", "results.json"]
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
def few_labels(make):
    """Four teams of 10 rows, with one mistake, and 3 rows of a label that the model lacks."""
    rows = [f"ticket {n} for {n % 4 + (n == 36)},Team {n % 4}" for n in range(40)]
    rows += [f"old ticket {n} for 2,Archive" for n in range(3)]
    suite = """
data: {tickets: {file: tickets.csv, text: text, label: label}}
evaluate: [{name: held-out, data: tickets, perturb: [{replace: {ticket: note}}]}]
"""
    files = {"tickets.csv": "\n".join(["text,label", *rows]), "suite.yaml": suite}
    return make("run", "suite.yaml", models=[("--model", "few")], files=files, exits=0)


def long_suite():
    """40 tests of 80 cases, in 5 capabilities. `careful` fails the quarter that has `splendid`."""
    tests = [
        {
            "name": f"test {n}",
            "capability": f"Group {n // 8}",
            "type": "mft",
            "template": f"{{when}} {n}, the {{thing}} was {{good}}.",
            "expect": "positive",
        }
        for n in range(40)
    ]
    lexicons = {
        "when": ["Day", "Week"],
        "thing": ["seat", "film", "crew", "meal", "room", "book", "show", "trip", "view", "ride"],
        "good": ["good", "great", "fine", "splendid"],
    }
    suite = {"labels": ["negative", "positive"], "max_failure_rate": 0.5, "lexicons": lexicons}
    return {"suite.yaml": json.dumps(suite | {"tests": tests})}


@pytest.fixture(scope="session")
def long(make):
    return make("run", "suite.yaml", models=[("--model", "careful")], files=long_suite(), exits=0)


@pytest.fixture(scope="session")
def long_side_by_side(make):
    models = [("--model", "careful"), ("--model", "careless")]
    return make("run", "suite.yaml", "--samples", "4", models=models, files=long_suite())


@pytest.fixture(scope="session")
def axe():
    return AXE.read_text(encoding="utf-8")


@pytest.fixture(scope="session")
def browsers():
    """Starts a browser when it is first asked for by name."""

    def program(*names):
        found = next(filter(None, map(shutil.which, names)), None)
        assert found, f"these tests need {names[0]} on PATH"
        return found

    @functools.cache
    def start(name):
        if name == "firefox":
            path = program("firefox-esr", "firefox")
            return playwright.firefox.launch(executable_path=path, channel="moz-firefox")
        path = program("chromium", "google-chrome")
        return playwright.chromium.launch(executable_path=path, args=QUIET)

    with sync_playwright() as playwright:
        yield start


@pytest.fixture
def visit(browsers):
    """Opens a page. An error, a breach of its policy, a dialog or a request fails the test."""
    contexts, faults = [], []

    def visit(path, state=None, browser="chromium", **settings):
        contexts.append(browsers(browser).new_context(offline=True, **settings))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on("console", lambda message: faults.append(message.text))
        own = (path.as_uri(), "data:")
        page.on("request", lambda r: r.url.startswith(own) or faults.append(r.url))
        page.goto(f"{path.as_uri()}#{state if isinstance(state, str) else urlencode(state or {})}")
        if settings.get("java_script_enabled", True):
            page.wait_for_selector("main[aria-busy=false]")
        return page

    yield visit
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture(
    params=["chromium-1280-800", "chromium-390-720", "firefox-1280-800", "firefox-390-720"]
)
def anywhere(request, visit):
    """`visit`, in each browser on a desk and on a phone."""
    browser, width, height = request.param.split("-")
    return functools.partial(
        visit, browser=browser, viewport={"width": int(width), "height": int(height)}
    )
