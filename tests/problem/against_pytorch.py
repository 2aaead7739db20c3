#!/usr/bin/env python3
"""Checks every activation against PyTorch in f64, at ordinary and large values, the infinities and NaN.

It covers the reference, cuload's kernels, the vendors' fused forms, the extra pass and the PTX that serves without
NVRTC. It needs a GPU. Build the target cuload-test-activations, and pass its path.
"""

from __future__ import annotations

import argparse
import math
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import torch
from torch.nn import functional

DEFINITIONS: dict[str, Callable[[Any], Any]] = {
    "none": lambda x: x,
    "relu": functional.relu,
    "gelu": lambda x: functional.gelu(x, approximate="tanh"),
    "relu6": functional.relu6,
    "leaky_relu": lambda x: functional.leaky_relu(x, 0.125),
    "silu": functional.silu,
    "mish": functional.mish,
    "hardswish": functional.hardswish,
    "hardsigmoid": functional.hardsigmoid,
    "sigmoid": torch.sigmoid,
    "tanh": torch.tanh,
    "gelu_erf": functional.gelu,
}
APPROXIMATED = {"gelu", "gelu_erf", "silu", "mish", "sigmoid", "tanh"}
TYPES = {"f16": torch.float16, "bf16": torch.bfloat16, "f32": torch.float32, "f64": torch.float64}
OWN_WAYS = {"reference", "kernel", "pass", "ptx"}


def inputs() -> list[float]:
    """Each is exact in f32."""
    sizes = [i / 64 for i in range(768)] + [1.25 * 2.0**e for e in range(-24, 127)]
    sizes += [*range(12, 112), 710, 65504, math.inf]
    values = [sign * size for size in sizes for sign in (1.0, -1.0)]
    return values + [math.nan] * (8 - len(values) % 8)


def judge(name: str, type_name: str, words: list[str]) -> tuple[str, bool]:
    """Returns a line of the report, and whether the results are right."""
    kind = TYPES[type_name]
    actual = torch.tensor([float.fromhex(word) for word in words], dtype=torch.float64)
    x = torch.tensor(inputs(), dtype=torch.float64).to(kind).double()
    expected = DEFINITIONS[name](x)
    limits = torch.finfo(kind)
    arithmetic = 4 * torch.finfo(torch.float64 if type_name == "f64" else torch.float32).eps
    own = 2.0**-11 if limits.bits == 16 and name in APPROXIMATED else arithmetic
    tolerance = limits.eps / 2 * expected.abs() + own * expected.abs().maximum(x.abs().clamp(max=16))
    # The hardware may flush what is below the normal range.
    tolerance += limits.tiny * (limits.eps if type_name == "f16" else 1)
    error = (actual - expected).abs()
    right = torch.where(
        expected.isfinite(), error <= tolerance, (actual == expected) | (actual.isnan() & expected.isnan())
    )
    notes = ""
    for i in (~right).nonzero().flatten().tolist()[:3]:
        notes += f", WRONG at {x[i]:g}: {actual[i]:.9g} for {expected[i]:.9g}"
    share = (error / tolerance)[expected.isfinite()].max()
    return f"{share:.2f} of the tolerance, {error[x.abs() <= 8].max():.1e} at most within 8{notes}", bool(
        right.all()
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the path of cuload-test-activations")
    program = parser.parse_args().program

    def run(*arguments: str) -> str:
        text = " ".join(value.hex() for value in inputs())
        return subprocess.run(
            [program, *arguments], input=text, stdout=subprocess.PIPE, text=True, check=True
        ).stdout

    names = run().split()
    if set(names) != set(DEFINITIONS):
        sys.exit(f"these are not in both cuload and this script: {sorted(set(names) ^ set(DEFINITIONS))}")
    with ThreadPoolExecutor(len(names)) as pool:
        outputs = list(pool.map(run, names))
    failures = 0
    for name, output in zip(names, outputs):
        ways = set()
        for line in output.splitlines():
            type_name, way, candidate, *words = line.split()
            report, right = "refused", way not in {"reference", "kernel"} and candidate != "direct"
            if words:
                report, right = judge(name, type_name, words)
                ways.add((type_name, way))
            print(f"{name} {type_name} {way} ({candidate}): {report}")
            failures += not right
        missing = {(type_name, way) for type_name in TYPES for way in OWN_WAYS} - ways
        if name != "none" and missing:
            print(f"{name}: WRONG, these never ran: {sorted(missing)}")
            failures += 1
    print(f"{failures} failed")
    sys.exit(failures > 0)


if __name__ == "__main__":
    main()
