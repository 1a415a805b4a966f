"""What the machine can do, and what a piece of work costs on it. Linux only."""

import os
import re
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median

# A turn is run again if other work took more than this share of one core.
MOST_DISTURBANCE = 0.1
ATTEMPTS = 3


@dataclass(frozen=True)
class Cost:
    """`seconds` is the time that counts, and `cpu_seconds` all that the work used."""

    seconds: float
    cpu_seconds: float
    peak_bytes: int


@dataclass(frozen=True)
class Series:
    """The turns of one contender."""

    costs: Sequence[Cost]

    @property
    def seconds(self) -> float:
        return median(cost.seconds for cost in self.costs)

    @property
    def spread(self) -> float:
        seconds = [cost.seconds for cost in self.costs]
        return (max(seconds) - min(seconds)) / self.seconds

    @property
    def peak_gb(self) -> float:
        return max(cost.peak_bytes for cost in self.costs) / 1e9


def note(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def describe_cpu() -> str:
    text = Path("/proc/cpuinfo").read_text()
    facts = dict(re.findall(r"^([\w ]+?)\s*: (.*)$", text, re.MULTILINE))
    flags = facts.get("flags", facts.get("Features", "")).split()
    wanted = [f for f in ("avx2", "avx_vnni", "avx512f", "avx512_vnni", "asimd") if f in flags]
    model = f"family {facts.get('cpu family', '?')}, model {facts.get('model', '?')}"
    return f"{facts.get('model name', 'unknown CPU')} ({model}; {', '.join(wanted)})"


def peak_rates(work: Path, threads: int) -> tuple[float, float]:
    """The f32 and 16-bit operations a second of `threads` cores that run at once."""
    program, source = work / "peak", Path(__file__).with_name("peak.c")
    subprocess.run(["cc", "-O2", "-march=native", source, "-o", program], check=True)
    runs = [subprocess.Popen([program], stdout=subprocess.PIPE) for _ in range(threads)]
    rates = [[float(rate) for rate in run.communicate()[0].split()] for run in runs]
    return sum(rate[0] for rate in rates), sum(rate[1] for rate in rates)


def run(command: Sequence[str | Path], environment: Mapping[str, str], log: Path) -> Cost:
    """Runs a command from start to exit, and discards its standard output."""
    with log.open("w") as errors:
        start = time.perf_counter()
        process = subprocess.Popen(
            command, env={**os.environ, **environment}, stdout=subprocess.DEVNULL, stderr=errors
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != 0:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{log.read_text()}")
    return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024)


def in_turns(contenders: Mapping[str, Callable[[], Cost]], turns: int) -> dict[str, Series]:
    """Runs each contender once a turn, so that a machine's slow spells fall on all alike."""
    costs: dict[str, list[Cost]] = {name: [] for name in contenders}
    for turn in range(1, turns + 1):
        for name, contender in contenders.items():
            costs[name].append(undisturbed(f"turn {turn}, {name}", contender))
    return {name: Series(found) for name, found in costs.items()}


def undisturbed(name: str, contender: Callable[[], Cost]) -> Cost:
    """Runs `contender`, and again if other work took much of the cores meanwhile."""
    attempts: list[tuple[float, Cost]] = []
    while len(attempts) < ATTEMPTS:
        busy, start = _busy_seconds(), time.perf_counter()
        cost = contender()
        # The system counts in hundredths of a second, which is coarse for a short turn.
        others = _busy_seconds() - busy - cost.cpu_seconds - 0.05
        attempts.append((max(others, 0) / (time.perf_counter() - start), cost))
        note(f"  {name}: {cost.seconds:.2f} s; other work took {attempts[-1][0]:.0%} of a core")
        if attempts[-1][0] <= MOST_DISTURBANCE:
            return cost
    print(f"(Other work disturbed every attempt at {name}.)")
    return min(attempts, key=lambda attempt: attempt[0])[1]


def _busy_seconds() -> float:
    """The time for which the cores that we may use have been busy."""
    ours = {f"cpu{core}" for core in os.sched_getaffinity(0)}
    lines = (line.split() for line in Path("/proc/stat").read_text().splitlines())
    # The columns are user, nice, system, idle, iowait, irq, softirq and steal.
    ticks = sum(int(line[i]) for line in lines if line[0] in ours for i in (1, 2, 3, 6, 7, 8))
    return ticks / os.sysconf("SC_CLK_TCK")
