#!/usr/bin/env python3
"""Measures what CUPORT_CHECK and CUPORT_TRACE cost, as ratios to the same binary without them.

  observing.py check PROGRAM [ARGUMENT...]   CPU time of the whole run on the CPU back end; for the port of
                                             kernels.cu, each kernel's time too
  observing.py trace PROGRAM                 the times that the overlap_pipeline example prints
"""

import os
import re
import resource
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable

MICROSECONDS = {"µs": 1.0, "ms": 1e3, "s": 1e6}

Times = dict[str, float]


def run(command: list[str], settings: dict[str, str]) -> tuple[str, float]:
    """The program's output, and the microseconds of CPU time that it took."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    output = subprocess.run(command, env=os.environ | settings, stdout=subprocess.PIPE, text=True, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return output.stdout, 1e6 * (after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)


def kernel_times(command: list[str], settings: dict[str, str]) -> Times:
    output, whole = run(command, settings | {"CUPORT_DEVICE": "cpu"})
    rows = re.findall(r"^(\w+) +([\d.]+) +[-+.\de]+$", output, re.MULTILINE)
    return {name: float(time) for name, time in rows} | {"whole run": whole}


def pipeline_times(command: list[str], settings: dict[str, str]) -> Times:
    rows = re.findall(r"(serial|overlapped) ([\d.]+)(µs|ms|s)", run(command, settings)[0])
    return {name: float(time) * MICROSECONDS[unit] for name, time, unit in rows}


def compare(measure: Callable[[dict[str, str]], Times], settings: dict[str, str], rounds: int) -> None:
    """The two take turns, and the medians count."""
    turns = [(measure({}), measure(settings)) for _ in range(rounds)]
    print(f"{'':<14} {'off us':>12} {'on us':>12} {'ratio':>7}")
    for name in turns[0][0]:
        off, on = (statistics.median(turn[side][name] for turn in turns) for side in (0, 1))
        print(f"{name:<14} {off:>12.1f} {on:>12.1f} {on / off:>7.3f}")


def main() -> None:
    match sys.argv[1:]:
        case ["check", *command] if command:
            compare(lambda settings: kernel_times(command, settings), {"CUPORT_CHECK": "1"}, 3)
        case ["trace", *command] if command:
            with tempfile.NamedTemporaryFile() as trace:
                compare(lambda settings: pipeline_times(command, settings), {"CUPORT_TRACE": trace.name}, 5)
        case _:
            sys.exit(__doc__)


if __name__ == "__main__":
    main()
