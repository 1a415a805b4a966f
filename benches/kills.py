"""Measures whether the coverage of tests predicts how many mutants they kill.

    checklist run sentiment --samples 40 --coverage --json results.json
    checklist mutate sentiment --samples 40 --matrix --json matrix.json
    python benches/kills.py results.json matrix.json

The results hold each test's shares, and a set of tests needs their union. So the marks of each test
are computed again with PyTorch, and must give the saved shares. The model is one of the hub's, and
the suite has one field and no `preprocess`.
"""

import argparse
import json
import random
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from operator import or_
from pathlib import Path
from statistics import mean, quantiles
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from transformers import AutoModel, AutoTokenizer

REFERENCE = Path(__file__).parent.parent / "src/model/coverage/reference.txt"
MEASURES = ("neuron", "section", "boundary")
SIZES, SETS, RESAMPLES = (1, 3, 10), 2000, 200

Numbers = NDArray[np.float64]


@dataclass(frozen=True)
class Test:
    """Each of `sets` is an integer with a bit for each member."""

    cases: int
    # Its inputs, the mutants that it kills, and then what it reaches by each of the measures.
    sets: tuple[int, ...]


def activations(model: str, texts: set[str]) -> dict[str, Numbers]:
    tokenizer, network = AutoTokenizer.from_pretrained(model), AutoModel.from_pretrained(model)
    ordered, found = sorted(texts, key=lambda text: (len(text), text)), []
    for start in range(0, len(ordered), 16):
        tokens = tokenizer(ordered[start : start + 16], padding=True, return_tensors="pt")
        mask = tokens.attention_mask
        with torch.no_grad():
            states = network(tokens.input_ids, attention_mask=mask, output_hidden_states=True)
        _, *inner, last = states.hidden_states
        means = [(layer * mask[..., None]).sum(1) / mask.sum(1, keepdim=True) for layer in inner]
        found.extend(torch.cat([*means, last[:, 0]], 1).double().numpy())
    return dict(zip(ordered, found))


def answered(test: dict[str, Any]) -> set[str]:
    parts = [part for case in test["cases"] for part in (case, *case.get("variants", []))]
    keys = ("text", "original", "input")
    return {part[key] for part in parts if "prediction" in part for key in keys if key in part}


def bits(flags: Any) -> int:
    return int.from_bytes(np.packbits(flags).tobytes(), "big")


def load(results: dict[str, Any], mutants: list[dict[str, Any]]) -> list[Test]:
    coverage, reference = results["coverage"], REFERENCE.read_text(encoding="utf-8").splitlines()
    inputs = [answered(test) for test in results["tests"]]
    known = activations(results["model"]["spec"].removeprefix("hf:"), set(reference).union(*inputs))
    ranges = np.array([known[text] for text in reference])
    low, high, sections = ranges.min(0), ranges.max(0), coverage["sections"]
    tests = []
    for test, saved, texts in zip(results["tests"], coverage["tests"], inputs, strict=True):
        values = np.array([known[text] for text in texts])
        place = np.floor((values - low) / (high - low) * sections)
        marks = [
            (values > coverage["threshold"]).any(0),
            np.array([(place == section).any(0) for section in range(sections)]),
            np.array([(values < low).any(0), (values > high).any(0)]),
        ]
        for measure, own in zip(MEASURES, marks):
            assert abs(own.mean() - saved[f"{measure}_coverage"]) < 1e-3, (test["name"], measure)
        columns = [{cell["name"]: cell["kills"] for cell in it["tests"]} for it in mutants]
        kills = [column.get(test["name"], False) for column in columns]
        flags = [[text in texts for text in known], kills, *marks]
        tests.append(Test(len(test["cases"]), tuple(map(bits, flags))))
    return tests


def counts(tests: Sequence[Test]) -> list[int]:
    """The cases, inputs, kills and marks of some tests together."""
    unions = (reduce(or_, sets) for sets in zip(*(test.sets for test in tests)))
    return [sum(test.cases for test in tests), *(union.bit_count() for union in unions)]


def ranks(values: Numbers) -> Numbers:
    ordered = np.sort(values)
    return (ordered.searchsorted(values) + ordered.searchsorted(values, "right")) / 2


def correlations(tests: list[Test], size: int, sets: int, draw: random.Random) -> list[float]:
    """Spearman's correlation of each measure with kills; then the same, at equal cases and inputs."""
    drawn = [draw.sample(tests, size) for _ in range(sets)] if size > 1 else [[it] for it in tests]
    table = np.apply_along_axis(ranks, 0, np.array([counts(some) for some in drawn]))
    controls, plain = np.column_stack([np.ones(len(table)), table[:, :2]]), table[:, 2:]
    partial = plain - controls @ np.linalg.lstsq(controls, plain)[0]
    return [float(it) for part in (plain, partial) for it in np.ravel(np.corrcoef(part.T))[1:4]]


def greedy(tests: list[Test], size: int, measure: int) -> list[Test]:
    chosen: list[Test] = []
    for _ in range(size):
        chosen.append(max(tests, key=lambda test: counts([*chosen, test])[3 + measure]))
    return chosen


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("results", type=Path)
    parser.add_argument("matrix", type=Path)
    results, matrix = (json.loads(path.read_bytes()) for path in vars(parser.parse_args()).values())
    mutants = [it for it in matrix["mutants"] if it["outcome"] in ("killed", "survived")]
    tests, draw = load(results, mutants), random.Random(0)
    print(f"{len(tests)} tests kill {counts(tests)[2]} of {len(mutants)} mutants\n")

    print("| tests in a set | measure | correlation | at equal size | 95% interval |")
    for size in SIZES:
        found = correlations(tests, size, SETS, draw)
        # The sets share their tests, so it is the tests that are drawn again.
        resamples = (draw.choices(tests, k=len(tests)) for _ in range(RESAMPLES))
        again = [correlations(some, size, SETS // 8, draw) for some in resamples]
        for place, measure in enumerate(MEASURES):
            low, *_, high = quantiles([each[3 + place] for each in again], n=40)
            plain, partial = found[place], found[3 + place]
            print(f"| {size} | {measure} | {plain:.2f} | {partial:.2f} | {low:.2f} to {high:.2f} |")

    print("\n| tests | kills at random |", " | ".join(f"by {it} coverage" for it in MEASURES), "|")
    for size in SIZES:
        chance = mean(counts(draw.sample(tests, size))[2] for _ in range(SETS))
        picked = (counts(greedy(tests, size, place))[2] for place in range(len(MEASURES)))
        print(f"| {size} | {chance:.1f} |", " | ".join(map(str, picked)), "|")


if __name__ == "__main__":
    main()
