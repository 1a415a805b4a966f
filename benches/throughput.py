"""The same texts through the engine and through each peer, in turns."""

import json
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from itertools import accumulate
from statistics import mean

import machine
import peers
from bench import MODEL, Bench, Workload, own_process, print_table
from machine import Cost, Series
from peers import Setup

DEFAULT, EXACT = "checklist", "checklist --exact"
PLAIN_PIPELINE = "transformers pipeline, default call"
BATCH_SIZES = (1, 2, 4, 8, 16, 32, 64, 128)

# The tokens on which each batch size is tried: a second or two of work.
TRIAL_TOKENS = 3000


def compare(bench: Bench, name: str, model: str = MODEL) -> None:
    workload = bench.workload(name, model)
    # transformers 5 has no pipeline for questions, and random weights have no labels to change.
    has_all = workload.model == MODEL
    rivals = [*peers.PEERS, *peers.ROUNDING] if has_all else peers.PEERS[1:]
    plans = {peer: _tune(bench, workload, peer) for peer in rivals}
    if has_all and plans[peers.PIPELINE][1] != 1:
        plans = {PLAIN_PIPELINE: (plans[peers.PIPELINE][0], 1), **plans}
    answers: dict[str, list[float]] = {}
    rechecked: dict[str, int] = {}

    def ours(contender: str, *flags: str) -> Cost:
        cost, results = bench.classify(workload, *flags)
        rechecked[contender] = results["inference"]["rechecked"]
        if has_all:
            shares = [case["prediction"]["probabilities"] for case in results["tests"][0]["cases"]]
            # The neutral band has changed the probabilities, but not which side leads.
            answers[contender] = [float(it["negative"] > it["positive"]) for it in shares]
        return cost

    with ExitStack() as stack:
        processes = {peer: stack.enter_context(own_process()) for peer in plans}

        def theirs(peer: str) -> Cost:
            setup, batch_size = plans[peer]
            job = processes[peer].submit(peers.measure, setup, workload.texts, batch_size)
            cost, answers[peer] = job.result()
            return cost

        for peer, (setup, _) in plans.items():
            processes[peer].submit(peers.measure, setup, workload.texts[:1], 1).result()
        contenders = {peer: partial(theirs, peer) for peer in plans}
        contenders |= {DEFAULT: partial(ours, DEFAULT), EXACT: partial(ours, EXACT, "--exact")}
        series = machine.in_turns(contenders, bench.turns)

    changed = {}
    for who, found in answers.items():
        pairs = list(zip(found, answers[peers.PYTORCH], strict=True))
        if who in peers.PEERS and max(abs(a - b) for a, b in pairs) > 1e-3:
            raise SystemExit(f"{who} disagrees with PyTorch, so it is not computing in f32")
        if has_all:
            changed[who] = str(sum((a > 0.5) != (b > 0.5) for a, b in pairs))
    settings = {peer: f"batch {size} × {setup.streams}" for peer, (setup, size) in plans.items()}
    settings |= {DEFAULT: f"{rechecked[DEFAULT]} rechecked", EXACT: ""}
    _report(bench, workload, series, settings, changed)


def _tune(bench: Bench, workload: Workload, peer: str) -> tuple[Setup, int]:
    """The peer's best batch size, with all threads on one batch or each on a batch of its own."""
    setup = Setup(peer, bench.model_folder(workload.model), bench.threads)
    rates: dict[tuple[int, int], float] = {}
    with own_process() as process:

        def attempt(streams: int, size: int, trial: list[int]) -> Cost:
            texts = [workload.texts[text] for text in trial]
            job = process.submit(peers.measure, replace(setup, streams=streams), texts, size)
            return job.result()[0]

        for streams in {1} if peer == peers.PIPELINE else {1, bench.threads}:
            best, was_slow = 0.0, False
            attempt(streams, 1, [0])
            for size in BATCH_SIZES:
                trial = _trial(workload, size * streams, peer != peers.PIPELINE)
                tokens = sum(workload.lengths[text] for text in trial)
                name = f"trying {peer}, batch {size} × {streams}, on {tokens} tokens"
                cost = machine.undisturbed(name, partial(attempt, streams, size, trial))
                rate = rates[streams, size] = tokens / cost.seconds
                best = max(best, rate)
                # One slow trial may be the host's doing.
                is_slow = rate < 0.85 * best
                if (is_slow and was_slow) or 4 * size * streams > len(workload.texts):
                    break
                was_slow = is_slow
    streams, size = max(rates, key=lambda choice: rates[choice])
    return replace(setup, streams=streams), size


def _trial(workload: Workload, group: int, sort: bool) -> list[int]:
    """Some whole groups of texts, padded as they would be in the full workload."""
    order = list(range(len(workload.texts)))
    if sort:
        order.sort(key=lambda text: workload.lengths[text])
    totals = list(accumulate(workload.lengths[text] for text in order))
    middle = next(place for place, total in enumerate(totals) if 2 * total >= totals[-1])
    length = workload.lengths[order[middle]] if sort else mean(workload.lengths)
    count = group * max(1, round(TRIAL_TOKENS / length / group))
    start = max(0, min(middle - count // 2, len(order) - count))
    return order[start : start + count]


def _operations(bench: Bench, workload: Workload) -> tuple[float, float]:
    """The multiplications and additions of the plain network, and of what the engine computes."""
    config = json.loads((bench.model_folder(workload.model) / "config.json").read_text())
    keys = ("hidden_size", "intermediate_size", "num_hidden_layers")
    if config["model_type"] == "distilbert":
        keys = ("dim", "hidden_dim", "n_layers")
    width, inner, layers = (config[key] for key in keys)
    # A gate is a third product.
    inner *= 1.5 if config["model_type"] == "modernbert" else 1
    tokens, linear = sum(workload.lengths), 8 * width * width + 4 * width * inner
    layer = tokens * linear + 4 * width * sum(length * length for length in workload.lengths)
    of_last = 0 if workload.name == "qa" else layer - len(workload.texts) * linear
    if workload.model in peers.RANDOM:
        # Their last layers need every key and value.
        of_last -= tokens * 6 * width * width
    saved = of_last + tokens * 6 * width * width
    return layers * layer, layers * layer - saved


def _report(
    bench: Bench,
    workload: Workload,
    series: dict[str, Series],
    settings: dict[str, str],
    changed: dict[str, str],
) -> None:
    f32_peak, i16_peak = machine.peak_rates(bench.work, bench.threads)
    plain, reduced = _operations(bench, workload)
    tokens = sum(workload.lengths)
    fastest = min(series[peer].seconds for peer in peers.PEERS if peer in series)
    least_seconds = {DEFAULT: reduced / (i16_peak or f32_peak), EXACT: reduced / f32_peak}
    print_table(
        f"{workload.model}, {workload.name}: {len(workload.texts):,} texts, {tokens:,} tokens. "
        f"Peak: {f32_peak / 1e9:.0f} GFLOP/s in f32, {i16_peak / 1e9:.0f} GOP/s in 16 bits.",
        [
            "",
            "setting",
            "tokens/s",
            "spread",
            "× fastest f32 peer",
            "of peak",
            "GB",
            "labels changed",
        ],
        (
            [
                name,
                settings[name],
                f"{tokens / found.seconds:,.0f}",
                f"{found.spread:.0%}",
                f"{fastest / found.seconds:.2f}",
                ""
                if name in peers.ROUNDING
                else f"{least_seconds.get(name, plain / f32_peak) / found.seconds:.0%}",
                f"{found.peak_gb:.2f}",
                changed.get(name, ""),
            ]
            for name, found in series.items()
        ),
    )
