"""Times `train --arch linear` against scikit-learn's TF-IDF and linear SVM, on the same rows.

    python benches/train.py target/release/checklist DATA/firefox-bugs.csv DATA/hdfs-bugs.csv

Each contender is a process that reads the file, trains, and scores the validation and test rows.
"""

import argparse
import csv
import json
import sys
import tempfile
import time
from collections import Counter
from functools import partial
from pathlib import Path
from statistics import median

import machine

DROPPED, FEWEST_ROWS = "Untriaged", 50


def peer(data: Path, out: Path) -> None:
    """Writes the test rows' top-k, and the CPU time without start-up and imports."""
    import numpy as np
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.pipeline import make_pipeline, make_union
    from sklearn.svm import LinearSVC

    start = time.process_time()
    csv.field_size_limit(sys.maxsize)
    with data.open(encoding="utf-8", newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["component"] != DROPPED]
    counts = Counter(row["component"] for row in rows)
    rows = [row for row in rows if counts[row["component"]] >= FEWEST_ROWS]

    def part(name: str) -> tuple[list[str], list[str]]:
        own = [row for row in rows if row["split"] == name]
        texts = [f"{row['summary']} {row['description']}" for row in own]
        return texts, [row["component"] for row in own]

    words = TfidfVectorizer(ngram_range=(1, 2), min_df=2, sublinear_tf=True)
    grams = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), min_df=2, sublinear_tf=True)
    model = make_pipeline(make_union(words, grams), LinearSVC(C=0.25, random_state=0))
    model.fit(*part("train"))
    evaluations = []
    for name in ("valid", "test"):
        texts, labels = part(name)
        ranked = model.classes_[np.argsort(-model.decision_function(texts))]
        hits = ranked == np.array(labels)[:, None]
        evaluations.append({"top_k": {k: float(hits[:, :k].any(1).mean()) for k in (1, 5)}})
    out.write_text(json.dumps({"evaluations": evaluations, "work": time.process_time() - start}))


def compare(binary: Path, data: Path, turns: int, work: Path) -> None:
    outs = {"checklist": work / "ours.json", "scikit-learn": work / "theirs.json"}
    flags = f"--split-column split --drop-label {DROPPED} --min-label-count {FEWEST_ROWS}".split()
    commands: dict[str, list[str | Path]] = {
        "checklist": [binary, "train", data, *flags, "--out", work / "model", "--json"],
        "scikit-learn": [sys.executable, __file__, "--peer", data],
    }
    contenders = {
        name: partial(machine.run, [*command, outs[name]], {}, work / "log")
        for name, command in commands.items()
    }
    for name, series in machine.in_turns(contenders, turns).items():
        found = json.loads(outs[name].read_text())
        top_k = found["evaluations"][1]["top_k"]
        cpu = f"{median(cost.cpu_seconds for cost in series.costs):.1f} s"
        if "work" in found:
            cpu += f" ({found['work']:.1f} s after imports)"
        cells = [data.name, name, f"{top_k['1']:.3f}", f"{top_k['5']:.3f}"]
        cells += [f"{series.seconds:.1f} s", cpu, f"{series.peak_gb:.2f} GB"]
        print(f"| {' | '.join(cells)} |", flush=True)


def main() -> None:
    if sys.argv[1:2] == ["--peer"]:
        peer(Path(sys.argv[2]), Path(sys.argv[3]))
        return
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("data", type=Path, nargs="+")
    parser.add_argument("--turns", type=int, default=3)
    arguments = parser.parse_args()
    print(machine.describe_cpu())
    print("| file | trained by | top-1 | top-5 | time | CPU time | memory |")
    print("| --- " * 7 + "|")
    for data in arguments.data:
        with tempfile.TemporaryDirectory() as work:
            compare(arguments.binary.resolve(), data, arguments.turns, Path(work))


if __name__ == "__main__":
    main()
