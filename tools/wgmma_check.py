#!/usr/bin/env python3
"""Compiles each form of the wgmma kernel with an old NVRTC, and fails if ptxas serialises its wgmma instructions.

A serialised kernel gives right results at a fraction of the speed, and only the compiler's log tells. Needs no GPU.
"""

from __future__ import annotations

import argparse
import ctypes
import subprocess
import sys
import tempfile
from pathlib import Path

from embed_kernels import HEADERS, stripped

OLDEST_WITH_WGMMA = "12.1.105"
SERIALISED = "instructions are serialized"

PLAIN = "0, 0, 0, Activation(0), 0, 0, 0"
BIAS_RELU = "0, 0, 1, Activation(1), 0, 0, 0"
TWO_INPUTS = "1, 1, 1, Activation(1), 0, 1, 1"
# The type, HopperForm's arguments and Epilogue's. Each of HopperForm's switches takes both values.
FORMS = [
    ("half", "1, 1, 128, 1, 0, 1, 1", PLAIN),
    ("bfloat16", "1, 1, 256, 1, 0, 1, 0", BIAS_RELU),
    ("half", "1, 1, 56, 3, 0, 2, 0", TWO_INPUTS),
    ("half", "0, 1, 256, 1, 0, 1, 1", BIAS_RELU),
    ("bfloat16", "0, 1, 8, 4, 0, 2, 0", PLAIN),
    ("half", "0, 2, 128, 1, 0, 1, 0", TWO_INPUTS),
    ("bfloat16", "0, 2, 32, 1, 0, 2, 1", PLAIN),
    ("half", "0, 4, 64, 3, 0, 1, 0", BIAS_RELU),
    ("half", "0, 1, 192, 1, 1, 1, 1", PLAIN),
    ("bfloat16", "0, 1, 64, 2, 1, 2, 0", TWO_INPUTS),
    ("half", "1, 1, 128, 1, 0, 1, 1, HopperAccess<8, 8, 1, 512>", BIAS_RELU),
    ("bfloat16", "1, 1, 192, 1, 0, 1, 1, HopperAccess<0, 0, 1, 320>", TWO_INPUTS),
    ("tf32", "0, 1, 256, 1, 0, 1, 0, HopperAccess<1, 1, 1, 384>", PLAIN),
    ("tf32", "0, 1, 64, 1, 1, 2, 1, HopperAccess<0, 4, 0, 320>", TWO_INPUTS),
    ("thirds", "1, 1, 128, 1, 0, 1, 0, HopperAccess<0, 2, 1, 320>", BIAS_RELU),
    ("thirds", "0, 2, 32, 1, 0, 2, 1, HopperAccess<4, 4, 1, 256>", PLAIN),
]
SOURCE = '#include "cuload/hopper_conv.cuh"\nusing namespace cuload;\nusing namespace cuload::kernels;\n'
# It changes a sum that is in flight, so every ptxas must serialise it. That shows that the log would tell.
CONTROL = """__global__ void serialised(float* out, u64 a, u64 b) {
  float sums[4] = {};
  wgmma_begin();
  Wgmma<8>::run<half>(sums, a, b, 1);
  sums[0] *= out[4];
  Wgmma<8>::run<half>(sums, b, a, 1);
  wgmma_commit();
  wgmma_wait<0>();
  for (int i = 0; i < 4; ++i) out[i] = sums[i];
}"""


def strings(texts: list[str]) -> ctypes.Array[ctypes.c_char_p]:
    return (ctypes.c_char_p * len(texts))(*(text.encode() for text in texts))


class Nvrtc:
    def __init__(self, directory: Path) -> None:
        # NVRTC opens its builtins by name, and finds them only if they are loaded already.
        self.builtins = ctypes.CDLL(str(min(directory.glob("libnvrtc-builtins.so.*"))))
        self.api = ctypes.CDLL(str(min(directory.glob("libnvrtc.so.*"))))
        self.headers = {f"cuload/{path.name}": stripped(path.read_text("utf-8")) for path in HEADERS.rglob("*.cuh")}

    def output(self, program: ctypes.c_void_p, kind: str) -> bytes:
        size = ctypes.c_size_t()
        getattr(self.api, f"nvrtcGet{kind}Size")(program, ctypes.byref(size))
        buffer = ctypes.create_string_buffer(size.value)
        getattr(self.api, f"nvrtcGet{kind}")(program, buffer)
        return buffer.raw

    def compile(self, source: str, entry: str) -> tuple[str, bytes]:
        """The log and the machine code."""
        program = ctypes.c_void_p()
        texts, names = strings(list(self.headers.values())), strings(list(self.headers))
        options = strings(["-std=c++17", "-arch=sm_90a", "--ptxas-options=-v"])
        status = (
            self.api.nvrtcCreateProgram(
                ctypes.byref(program), source.encode(), b"check.cu", len(names), texts, names
            )
            or self.api.nvrtcAddNameExpression(program, entry.encode())
            or self.api.nvrtcCompileProgram(program, len(options), options)
        )
        log = self.output(program, "ProgramLog").rstrip(b"\0").decode()
        if status:
            sys.exit(f"{entry} does not compile (status {status}):\n{log}")
        code = self.output(program, "CUBIN")
        self.api.nvrtcDestroyProgram(ctypes.byref(program))
        return log, code


def install(release: str, folder: Path) -> Path:
    options = ["--quiet", "--no-deps", "--target", str(folder)]
    subprocess.run(
        [sys.executable, "-m", "pip", "install", *options, f"nvidia-cuda-nvrtc-cu12=={release}"], check=True
    )
    return folder / "nvidia" / "cuda_nvrtc" / "lib"


def count_serialised(nvrtc: Nvrtc, cubins: Path | None) -> int:
    if SERIALISED not in nvrtc.compile(SOURCE + CONTROL, "serialised")[0]:
        sys.exit("this NVRTC's log does not report a kernel that must be serialised, so it cannot be checked")
    failed = 0
    for index, (element, form, epilogue) in enumerate(FORMS):
        out = element if element in ("half", "bfloat16") else "float"
        entry = f"hopper_conv<{element}, HopperForm<{form}>, Epilogue<{out}, {epilogue}>, Shape<int>>"
        log, code = nvrtc.compile(SOURCE, f"cuload::kernels::{entry}")
        if cubins:
            cubins.mkdir(parents=True, exist_ok=True)
            (cubins / f"{index}.cubin").write_bytes(code)
        if SERIALISED in log:
            failed += 1
            print(f"FAILED {entry}:", *(line for line in log.splitlines() if SERIALISED in line), sep="\n  ")
    return failed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    which = parser.add_mutually_exclusive_group()
    which.add_argument(
        "--release", default=OLDEST_WITH_WGMMA, help="the version of nvidia-cuda-nvrtc-cu12 to fetch"
    )
    which.add_argument("--nvrtc", type=Path, metavar="DIRECTORY", help="use the NVRTC in this directory instead")
    parser.add_argument(
        "--cubins", type=Path, metavar="DIRECTORY", help="keep the machine code there, for cuobjdump"
    )
    arguments = parser.parse_args()
    if arguments.nvrtc and not any(arguments.nvrtc.glob("libnvrtc.so.*")):
        parser.error(f"{arguments.nvrtc} holds no libnvrtc.so")
    with tempfile.TemporaryDirectory() as folder:
        nvrtc = Nvrtc(arguments.nvrtc or install(arguments.release, Path(folder)))
        failed = count_serialised(nvrtc, arguments.cubins)
    print(f"{len(FORMS) - failed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
