"""Runs on a Ray cluster of this machine, which listens on loopback alone."""

import os
import signal
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import pytest
import toys
from toys import COUNTS, SUITE, counts, findings, keywords

import checklist_nlp
from checklist_nlp import ModelError, run


@pytest.fixture(scope="module", autouse=True)
def cluster() -> Iterator[None]:
    assert "ray" not in sys.modules, "Ray reads its settings when it is imported"
    with pytest.MonkeyPatch.context() as patch, tempfile.TemporaryDirectory() as folder:
        patch.setenv("RAY_USAGE_STATS_ENABLED", "0")
        # Despite its name, this keeps Ray on loopback on Linux too.
        patch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
        patch.setenv("PYTHONPATH", os.path.dirname(toys.__file__))
        patch.setenv("CHECKLIST_CACHE_DIR", os.path.join(folder, "cache"))
        # Ray writes there.
        patch.setenv("HOME", folder)
        # A busy machine takes longer to start a worker than Ray would wait.
        patch.setenv("RAY_agent_register_timeout_ms", "300000")
        patch.setenv("RAY_worker_register_timeout_seconds", "300")
        import ray

        # With the dashboard and the statistics off, this process would still start, and ask the
        # metadata addresses of three clouds which of them it is in.
        patch.setattr("ray._private.node.Node.start_api_server", lambda *_, **__: None)
        ray.init(
            address="local",
            num_cpus=2,
            num_gpus=0,
            include_dashboard=False,
            log_to_driver=False,
            object_store_memory=100 << 20,
            _temp_dir=folder,
        )
        try:
            assert [node["NodeManagerAddress"] for node in ray.nodes()] == ["127.0.0.1"]
            yield
        finally:
            ray.shutdown()


def test_a_worker_that_is_killed_in_mid_run_costs_no_case() -> None:
    def load() -> Any:
        with open("loads.txt", "a") as loads:
            print(os.getpid(), file=loads)
        calls = 0

        def model(texts: list[str]) -> Any:
            nonlocal calls
            calls += 1
            if calls == 6:
                try:
                    os.mkdir("killed")
                    os.kill(os.getpid(), signal.SIGKILL)
                except FileExistsError:
                    pass
            return keywords(texts)

        return model

    Path("rows.csv").write_text("text,label\n" + "".join(f"good {n},negative\n" for n in range(30)))
    more = "data: {rows: rows.csv}\nevaluate: [{data: rows, min_top_k: 0.5}]"
    Path("big.yaml").write_text(SUITE.replace("{thing}", "{thing} in {city}") + more)
    options: Any = {"samples": 200, "seed": 7}
    spread = checklist_nlp.ray.run("big.yaml", load=load, shards=8, **options)
    assert findings(spread) == findings(run("big.yaml", keywords, **options))
    loads = Path("loads.txt").read_text().split()
    assert Path("killed").exists()
    assert len(loads) == len(set(loads)) and len(loads) in (2, 3)


def test_actors_that_die_while_idle_use_up_no_retry() -> None:
    def model(texts: list[str]) -> Any:
        with suppress(FileExistsError):
            os.mkdir("first")
            deadline = time.monotonic() + 60
            while not Path("other.txt").exists() and time.monotonic() < deadline:
                time.sleep(0.1)
            # By then the other has finished the other shard.
            time.sleep(2)
            for pid in (int(Path("other.txt").read_text()), os.getpid()):
                os.kill(pid, signal.SIGKILL)
        Path("other.txt").write_text(str(os.getpid()))
        return keywords(texts)

    assert counts(checklist_nlp.ray.run("suite.yaml", model, shards=2, retries=1)) == COUNTS


def test_actors_that_load_different_models_are_refused() -> None:
    def load() -> Any:
        try:
            os.mkdir("first")
            share = 0.125
        except FileExistsError:
            share = 0.875

        def model(texts: list[str]) -> Any:
            # Neither actor gets to take both shards.
            Path(f"asked {share}").touch()
            deadline = time.monotonic() + 60
            while not Path(f"asked {1 - share}").exists() and time.monotonic() < deadline:
                time.sleep(0.1)
            return [{"negative": 1 - share, "positive": share} for _ in texts]

        return model

    with pytest.raises(checklist_nlp.InputError, match="answer differently"):
        checklist_nlp.ray.run("suite.yaml", load=load, workers=2, shards=2)


def test_the_labels_beside_load_reach_the_actors() -> None:
    notebook = {"__name__": "__main__", "keywords": keywords, "labels": ["positive", "negative"]}
    load = eval("lambda: lambda texts: [list(it.values()) for it in keywords(texts)]", notebook)
    assert counts(checklist_nlp.ray.run("suite.yaml", load=load, workers=1)) == COUNTS


def test_actors_that_find_no_room_hold_nothing_up_and_a_spec_is_loaded_once() -> None:
    Path("noted.py").write_text("from toys import keywords\nopen('loads.txt', 'a').write('x')")
    model, whole = "python:noted.py:keywords", {"num_cpus": 2}
    spread = checklist_nlp.ray.run("suite.yaml", model, workers=2, shards=5, actor_options=whole)
    assert (counts(spread), spread.exit_code) == (COUNTS, 1)
    assert Path("loads.txt").read_text() == "x"


def test_an_exception_on_an_actor_keeps_its_type_and_traceback() -> None:
    def divides(texts: list[str]) -> float:
        return 1 / 0

    with pytest.raises(ZeroDivisionError, match="in divides"):
        checklist_nlp.ray.run("suite.yaml", divides, workers=1)


def test_a_shard_that_kills_every_actor_ends_the_run() -> None:
    with pytest.raises(ModelError, match="too many actors died at shard 1/1: 2"):
        checklist_nlp.ray.run("suite.yaml", lambda texts: os._exit(1), shards=1, retries=1)
