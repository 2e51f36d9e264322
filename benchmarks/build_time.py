#!/usr/bin/env python3
"""Prints how many CPU seconds it takes to rebuild a port in release, for kernels of growing size."""

import os
import resource
import subprocess
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
LINES = (200, 400, 800)

STAGE = """    tile[t] = sum * {n}.5f + in[(i + {n}) % n];
    __syncthreads();
    if (t > {n} % 7) {{
        float left = tile[t - 1], right = tile[(t + {n}) % 256];
        sum += left * right - fminf(left, sum);
    }}
    out[i] += sum;
    __syncthreads();
"""

PROGRAM = """#include <cstdio>
__global__ void stages(int n, const float *in, float *out) {{
    __shared__ float tile[256];
    int t = threadIdx.x, i = blockIdx.x * 256 + t;
    float sum = 0;
{stages}}}
int main() {{
    float *in, *out;
    cudaMalloc(&in, 1024);
    cudaMalloc(&out, 1024);
    stages<<<1, 256>>>(256, in, out);
    printf("%d\\n", cudaDeviceSynchronize());
}}
"""


def cpu_seconds(command: list[str | Path], folder: Path, target: Path | None = None) -> float:
    environment = os.environ | ({"CARGO_TARGET_DIR": str(target)} if target else {})
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, cwd=folder, env=environment, check=True, stdout=subprocess.DEVNULL)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main() -> None:
    target = ROOT / "target/tmp/kernels-target"
    build: list[str | Path] = ["cargo", "build", "--quiet", "--release"]
    for lines in LINES:
        with tempfile.TemporaryDirectory() as folder:
            source, port = Path(folder, "stages.cu"), Path(folder, "stages")
            stages = "".join(STAGE.format(n=n) for n in range(lines // STAGE.count("\n")))
            source.write_text(PROGRAM.format(stages=stages))
            translate: list[str | Path] = ["cargo", "run", "--quiet", "-p", "cuport-translator", "--bin", "cuport"]
            cpu_seconds([*translate, "--", "translate", source, "--out", port, "--runtime", ROOT / "runtime"], ROOT)
            cpu_seconds([*build, "-p", "cuport-clib"], port, target)
            print(f"a kernel of {lines} lines: {cpu_seconds(build, port, target):.1f} s", flush=True)


if __name__ == "__main__":
    main()
