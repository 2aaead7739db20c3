#!/usr/bin/env python3
"""Times including cuload at -O0, as a ratio to including NVIDIA's four headers in the same run."""

from __future__ import annotations

import argparse
import os
import resource
import shlex
import statistics
import subprocess
import sys
from pathlib import Path

INCLUDE = Path(__file__).resolve().parent.parent / "include"
VENDOR = ["cuda_runtime_api.h", "cublas_v2.h", "cublasLt.h", "cudnn.h"]

# The title, the headers, the flags, and the largest ratio that is aimed for.
CASES: list[tuple[str, list[str], list[str], float | None]] = [
    ("NVIDIA's four headers", VENDOR, [], None),
    ("`cuload.hpp` with `CULOAD_SEPARATE`", ["cuload/cuload.hpp"], ["-DCULOAD_SEPARATE"], 0.8),
    ("`load.hpp`, header-only", ["cuload/load.hpp"], [], 4),
    ("`cuload.hpp`, header-only", ["cuload/cuload.hpp"], [], None),
]


def cpu_seconds(command: list[str], headers: list[str]) -> float:
    """The compiler's processor time, which other work on the machine disturbs less than it does the clock."""
    source = "".join(f"#include <{header}>\n" for header in headers)
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    if subprocess.run(command, input=source, text=True, env={**os.environ, "CCACHE_DISABLE": "1"}).returncode:
        sys.exit(f"Could not compile {', '.join(headers)}. Name the folders of NVIDIA's headers with -I.")
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-I", dest="folders", action="append", help="NVIDIA's headers (default: in CUDA_HOME)")
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    if arguments.rounds < 1:
        parser.error("--rounds must be at least 1")
    folders = arguments.folders or [Path(os.environ.get("CUDA_HOME") or "/usr/local/cuda") / "include"]
    command = [
        *shlex.split(os.environ.get("CXX", "c++")),
        "-std=c++17",
        "-O0",
        "-c",
        "-xc++",
        "-",
        "-o",
        os.devnull,
    ]
    command += [f"-I{folder}" for folder in [INCLUDE, *folders]]

    rounds = [[cpu_seconds(command + case[2], case[1]) for case in CASES] for _ in range(arguments.rounds)]
    print("| Included | CPU seconds | Ratio | Target |\n|---|---|---|---|")
    for index, (title, _, _, target) in enumerate(CASES):
        seconds = statistics.median(times[index] for times in rounds)
        ratio = statistics.median(times[index] / times[0] for times in rounds)
        verdict = "" if target is None else f"at most {target}x: {'met' if ratio <= target else 'missed'}"
        print(f"| {title} | {seconds:.2f} | {ratio:.2f}x | {verdict} |")


if __name__ == "__main__":
    main()
