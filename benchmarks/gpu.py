#!/usr/bin/env python3
"""Times the unedited ports of kernels.cu and overheads.cu beside their nvcc builds.

    benchmarks/gpu.py build DIR    needs cargo, clang and nvcc
    benchmarks/gpu.py run DIR      needs the GPU; prints tables, and writes DIR/gpu.svg

DIR can move to another machine in between.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from html import escape
from pathlib import Path

HERE = Path(__file__).resolve().parent
PROGRAMS = ["kernels", "overheads"]


@dataclass
class Row:
    name: str
    nvcc: float
    port: float
    is_same: bool

    @property
    def ratio(self) -> float:
        return self.port / self.nvcc


def build(folder: Path, architecture: str) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    target = HERE.parent / "target" / "gpu-benchmarks"
    for name in PROGRAMS:
        source = HERE / f"{name}.cu"
        subprocess.run(["nvcc", "-O3", f"-arch={architecture}", source, "-o", folder / f"{name}-nvcc"], check=True)
        with tempfile.TemporaryDirectory() as scratch:
            crate = Path(scratch) / name
            translate = ["cargo", "run", "-q", "-p", "cuport-translator", "--", "translate", source, "--out", crate]
            subprocess.run([*translate, "--runtime", HERE.parent / "runtime"], cwd=HERE, check=True)
            subprocess.run(["cargo", "build", "-q", "--release", "--target-dir", target], cwd=crate, check=True)
        shutil.copy(target / "release" / name, folder / f"{name}-port")


def measure(folder: Path, name: str, rounds: int) -> list[Row]:
    """The two builds take turns, and each figure is the median of the rounds."""
    times: dict[str, dict[str, list[float]]] = {}
    checksums: dict[str, set[str]] = {}
    for kind in ["nvcc", "port"] * rounds:
        environment = os.environ | {"CUPORT_DEVICE": "cuda"}
        output = subprocess.check_output([folder / f"{name}-{kind}"], env=environment, text=True)
        for row, time, checksum in map(str.split, output.splitlines()):
            times.setdefault(row, {"nvcc": [], "port": []})[kind].append(float(time))
            checksums.setdefault(row, set()).add(checksum)
    return [
        Row(row, statistics.median(both["nvcc"]), statistics.median(both["port"]), len(checksums[row]) == 1)
        for row, both in times.items()
    ]


def table(rows: list[Row]) -> str:
    lines = ["| | nvcc, µs | port, µs | port / nvcc | checksum |", "|---|--:|--:|--:|---|"]
    for row in rows:
        checksum = "same" if row.is_same else "DIFFERS"
        lines.append(f"| {row.name} | {row.nvcc:.2f} | {row.port:.2f} | {row.ratio:.2f} | {checksum} |")
    return "\n".join(lines)


def chart(bars: list[tuple[str, float]], title: str) -> str:
    left, top, pitch = 130, 40, 24
    scale, bottom = 440 / max(1.0, *(ratio for _, ratio in bars)), top + pitch * len(bars)
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="640" height="{bottom + 30}" font-family="sans-serif" font-size="13">',
        '<rect width="100%" height="100%" fill="white"/>',
        f'<text x="10" y="22" font-weight="bold">{escape(title)}</text>',
    ]
    for position, (name, ratio) in enumerate(bars):
        y, colour = top + pitch * position, "#1f3a5f" if name == "geomean" else "#5b8fc7"
        lines += [
            f'<text x="{left - 8}" y="{y + 14}" text-anchor="end">{escape(name)}</text>',
            f'<rect x="{left}" y="{y}" width="{scale * ratio:.1f}" height="18" fill="{colour}"/>',
            f'<text x="630" y="{y + 14}" text-anchor="end">{ratio:.2f}</text>',
        ]
    lines += [
        f'<path d="M{left + scale:.1f} {top - 6}V{bottom}" stroke="black" stroke-dasharray="4 3"/>',
        f'<text x="{left + scale:.1f}" y="{bottom + 16}" text-anchor="middle">nvcc -O3</text>',
    ]
    return "\n".join([*lines, "</svg>\n"])


def run(folder: Path, rounds: int) -> bool:
    card = subprocess.check_output(["nvidia-smi", "--query-gpu=name", "--format=csv,noheader", "--id=0"], text=True).strip()
    kernels = measure(folder, "kernels", rounds)
    geomean = statistics.geometric_mean(row.ratio for row in kernels)
    print(card, table(kernels), f"cuport/nvcc geomean {geomean:.2f}", sep="\n\n", end="\n\n", flush=True)
    bars = [(row.name, row.ratio) for row in kernels] + [("geomean", geomean)]
    (folder / "gpu.svg").write_text(chart(bars, f"Kernel time of the port over nvcc's, {card}; shorter is faster"))
    overheads = measure(folder, "overheads", rounds)
    print(table(overheads))
    return all(row.is_same for row in kernels + overheads)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("step", choices=["build", "run"])
    parser.add_argument("folder", metavar="DIR", type=Path)
    parser.add_argument("--arch", default="sm_90", help="what nvcc builds for (default: sm_90)")
    parser.add_argument("--rounds", type=int, default=3, help="runs of each program (default: 3)")
    options = parser.parse_args()
    try:
        if options.step == "build":
            build(options.folder.resolve(), options.arch)
            return 0
        return 0 if run(options.folder.resolve(), options.rounds) else 1
    except (OSError, subprocess.CalledProcessError) as error:
        print(error, file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
