#!/usr/bin/env python3
"""Builds the extension, and checks its results, its stream and the libraries that it uses. Linux only."""

from __future__ import annotations

import importlib
import re
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

# PyTorch is imported at run time, so that the script can be checked without it.
Module = Any
Tensor = Any
Finding = tuple[bool, str]

HERE = Path(__file__).resolve().parent
VENDOR_FILE = re.compile(r"(libcudart|libcublas|libcublasLt|libcudnn\w*)(-\w+)?\.so")
STALL_CYCLES = 500_000_000
# Relative to the largest output: two roundings to f16, and for f32 a bound that TF32 would miss.
TOLERANCES = {"torch.float16": 2**-9, "torch.float32": 5e-5}


def build(directory: str) -> Module:
    return importlib.import_module("torch.utils.cpp_extension").load(
        name="cuload_host",
        sources=[str(HERE / "extension.cpp"), str(HERE / "bodies.cpp")],
        extra_include_paths=[str(HERE.parents[2] / "include")],
        extra_cflags=["-O0", "-DCULOAD_SEPARATE"],
        extra_ldflags=["-ldl", "-pthread"],
        build_directory=directory,
        with_cuda=False,
    )


def mapped_files() -> dict[str, set[Path]]:
    """The process's files of cudart, cuBLAS and cuDNN, by stem."""
    files: dict[str, set[Path]] = {}
    for line in Path("/proc/self/maps").read_text(encoding="utf-8").splitlines():
        path = Path(line.split(maxsplit=5)[-1])
        if match := VENDOR_FILE.match(path.name):
            files.setdefault(match[1], set()).add(path.resolve())
    return files


def check_sources(extension: Module, of_torch: dict[str, set[Path]]) -> Iterator[Finding]:
    for stem, (path, source) in extension.libraries().items():
        same = Path(path).resolve() in of_torch.get(stem, set())
        yield same and source == "resident", f"{stem} is PyTorch's: {path} ({source})"


def check_copies(of_torch: dict[str, set[Path]]) -> Iterator[Finding]:
    # cuDNN opens its parts late, so a part from another install may be the only file of its name.
    homes = {path.parent for paths in of_torch.values() for path in paths}
    for stem, paths in sorted(mapped_files().items()):
        alone = len(paths) == 1 and all(path.parent in homes for path in paths)
        yield alone, f"one {stem}, from PyTorch's install: {', '.join(map(str, sorted(paths)))}"


def check_call(
    torch: Module, name: str, ours: Callable[[Tensor], None], theirs: Callable[[], Tensor], x: Tensor, out: Tensor
) -> Iterator[Finding]:
    """`ours` reads its argument and writes `out`. Its input is NaN until a stall of the current stream ends."""
    late = torch.empty_like(x)
    for _ in range(2):  # the first round plans and loads kernels, which may wait for the stream
        late.fill_(float("nan"))
        out.fill_(float("nan"))
        torch.cuda.synchronize()
        torch.cuda._sleep(STALL_CYCLES)
        late.copy_(x)
        ours(late)
        stalled = not torch.cuda.current_stream().query()
        torch.cuda.synchronize()
    yield stalled, f"{name} returns while PyTorch's stream is stalled"
    expected = theirs().double()
    error = float((out.double() - expected).abs().max() / expected.abs().max())
    allowed = TOLERANCES[str(x.dtype)]
    yield error <= allowed, f"{name} matches PyTorch: off by {error:.2g}, where {allowed:.2g} is allowed"


def check_operators(torch: Module, operators: Module, name: str, dtype: object, order: object) -> Iterator[Finding]:
    def random(*shape: int) -> Tensor:
        return torch.empty(shape, device="cuda", dtype=dtype, memory_format=order).uniform_(-1, 1)

    x, weight, y, shares = random(8, 32, 28, 30), random(64, 32, 3, 3), random(8, 64, 28, 30), random(8, 32, 28, 30)
    yield from check_call(
        torch,
        f"cuDNN's softmax in {name}",
        lambda late: operators.softmax(late, out=shares),
        lambda: torch.softmax(x, dim=1),
        x,
        shares,
    )
    yield from check_call(
        torch,
        f"cuload's convolution in {name}",
        lambda late: operators.conv2d(late, weight, padding=1, out=y),
        lambda: torch.nn.functional.conv2d(x, weight, padding=1),
        x,
        y,
    )


def check_all(torch: Module, extension: Module, of_torch: dict[str, set[Path]]) -> Iterator[Finding]:
    yield from check_sources(extension, of_torch)
    with torch.cuda.stream(torch.cuda.Stream()):
        stream = torch.cuda.current_stream().cuda_stream
        yield stream != torch.cuda.default_stream().cuda_stream, "the current stream is not the default one"
        operators = extension.Operators(stream)
        yield from check_operators(torch, operators, "f16 channels-last", torch.float16, torch.channels_last)
        yield from check_operators(torch, operators, "f32 NCHW", torch.float32, torch.contiguous_format)
    yield from check_copies(of_torch)


def main() -> int:
    try:
        torch: Module = importlib.import_module("torch")
    except ImportError as error:
        sys.exit(f"PyTorch is needed: {error}")
    if not torch.cuda.is_available():
        sys.exit("PyTorch finds no GPU")
    torch.backends.cudnn.allow_tf32 = False
    torch.backends.cuda.matmul.allow_tf32 = False
    torch.manual_seed(0)
    of_torch = mapped_files()
    failures = 0
    with tempfile.TemporaryDirectory() as directory:
        for passed, text in check_all(torch, build(directory), of_torch):
            print("ok    " if passed else "FAILED", text, flush=True)
            failures += not passed
    print(f"PyTorch {torch.__version__} on {torch.cuda.get_device_name()}: {failures} failed")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
