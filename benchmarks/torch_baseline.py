#!/usr/bin/env python3
"""Times PyTorch's best eager call, and on request torch.compile, on cuload-bench's rows and by its method."""

from __future__ import annotations

import argparse
import csv
import importlib
import itertools
import json
import multiprocessing
import os
import statistics
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

Row = dict[str, str]
# PyTorch is imported at run time, so that the script can be checked without it.
Torch = Any
Tensor = Any
Call = Callable[[Tensor, Tensor, Tensor], Tensor]  # input, weights, bias

DTYPES = {"f16": "float16", "bf16": "bfloat16", "f32": "float32", "f64": "float64"}
COLUMNS = {"gemm": "m n k trans_b", "conv": "layout n c h w k r stride pad groups"}
MOST_WEIGHT_COPIES = 512
REPLAY_US = 2000


def read_rows(op: str, path: Path) -> list[Row]:
    lines = path.read_text(encoding="utf-8-sig").splitlines()
    wanted = {"name", "dtype", "epilogue", *COLUMNS[op].split()}
    for delimiter in ",;\t":
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
        records = [[field.strip() for field in record] for record in reader]
        for at, record in enumerate(records):
            header = [field.lower() for field in record]
            if wanted <= set(header):
                rows = [dict(zip(header, fields, strict=False)) for fields in records[at + 1 :] if any(fields)]
                for row in rows:
                    if missing := sorted(key for key in wanted if not row.get(key)):
                        raise ValueError(f"{path}: the row {row.get('name')!r} lacks {', '.join(missing)}")
                return [{key: row[key].lower() for key in wanted} | {"op": op, "name": row["name"]} for row in rows]
    raise ValueError(f"{path}: no header row with the columns {', '.join(sorted(wanted))}")


def start_torch() -> Torch:
    """PyTorch, held to the precision that cuload keeps."""
    torch: Torch = importlib.import_module("torch")
    torch.backends.cudnn.benchmark = True
    torch.backends.cudnn.allow_tf32 = False
    torch.backends.cuda.matmul.allow_tf32 = False
    torch.backends.cuda.matmul.allow_fp16_reduced_precision_reduction = False
    torch.backends.cuda.matmul.allow_bf16_reduced_precision_reduction = False
    torch.set_grad_enabled(False)
    return torch


def operands(torch: Torch, row: Row) -> tuple[Tensor, Tensor, Tensor]:
    def random(*shape: int) -> Tensor:
        return torch.empty(shape, device="cuda", dtype=getattr(torch, DTYPES[row["dtype"]])).uniform_(-1, 1)

    if row["op"] == "gemm":
        m, n, k = (int(row[key]) for key in "mnk")
        x, w, outputs = random(m, k), random(n, k).t() if int(row["trans_b"]) else random(k, n), n
    else:
        n, c, height, width, outputs, r = (int(row[key]) for key in "nchwkr")
        layout = {"nhwc": torch.channels_last, "nchw": torch.contiguous_format}[row["layout"]]
        x = random(n, c, height, width).contiguous(memory_format=layout)
        w = random(outputs, c // int(row["groups"]), r, r).contiguous(memory_format=layout)
    return x, w, random(outputs) if row["epilogue"].startswith("bias") else None


def eager_calls(torch: Torch, row: Row) -> dict[str, Call]:
    """The sensible ways to write a row. The first is the plain one."""
    functional = torch.nn.functional
    epilogue = row["epilogue"]
    activations: dict[str, Callable[[Any], Any]] = {
        "": lambda y: y,
        "none": lambda y: y,
        "relu": torch.relu_,
        "gelu": lambda y: functional.gelu(y, approximate="tanh"),
    }
    activate = activations[epilogue.removeprefix("bias").removeprefix("_")]
    calls: dict[str, Call] = {}
    if row["op"] == "gemm":
        calls["linear"] = lambda x, w, b: activate(functional.linear(x, w.t(), b))
        calls["mm"] = lambda x, w, b: activate(torch.mm(x, w) if b is None else torch.mm(x, w).add_(b))
        if epilogue.startswith("bias_"):
            calls["_addmm_activation"] = lambda x, w, b: torch._addmm_activation(
                b, x, w, use_gelu=epilogue == "bias_gelu"
            )
    else:
        geometry = ([int(row["stride"])] * 2, [int(row["pad"])] * 2, [1, 1], int(row["groups"]))
        calls["conv2d"] = lambda x, w, b: activate(functional.conv2d(x, w, b, *geometry))
        if epilogue.endswith("relu"):
            calls["cudnn_convolution_relu"] = lambda x, w, b: torch.cudnn_convolution_relu(x, w, b, *geometry)
    return calls


def compiled_call(torch: Torch, row: Row) -> Call:
    torch.compiler.reset()  # rows share code objects, and would reach the limit on recompilation
    plain = next(iter(eager_calls(torch, row).values()))
    call: Call = torch.compile(plain, mode="max-autotune-no-cudagraphs", dynamic=False)
    return call


def precompile(row: Row) -> None:
    """Fills PyTorch's caches on disk. A failure comes again, and is reported, when the row is timed."""
    os.environ.setdefault("TORCHINDUCTOR_COMPILE_THREADS", "2")
    try:
        torch = start_torch()
        compiled_call(torch, row)(*operands(torch, row))
    except Exception as error:
        print(f"precompiling {row['name']}: {error}", file=sys.stderr)


def lap_times(torch: Torch, work: list[Callable[[], Any]]) -> list[float]:
    events = [torch.cuda.Event(enable_timing=True) for _ in range(len(work) + 1)]
    for event, piece in zip(events, work, strict=False):
        event.record()
        piece()
    events[-1].record()
    torch.cuda.synchronize()
    return [1000 * start.elapsed_time(end) for start, end in itertools.pairwise(events)]


def capture(
    torch: Torch, call: Call, x: Tensor, weights: list[Tensor], bias: Tensor, expected: Tensor
) -> tuple[Any, int]:
    """A graph of many calls and their number, once its output has been checked."""
    call_us = min(lap_times(torch, [lambda: call(x, weights[0], bias)] * 4))
    count = -(-int(min(max(REPLAY_US / call_us, 2), 256)) // len(weights)) * len(weights)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        for i in range(count - 1):
            call(x, weights[i % len(weights)], bias)
        output = call(x, weights[-1], bias)
    output.fill_(float("nan"))
    graph.replay()
    # Relative to the largest output: two roundings to 16 bits, or a long sum in 32 or 64.
    allowed = torch.finfo(output.dtype).eps * (2 if output.element_size() == 2 else 128) * expected.abs().max()
    error = (output.double() - expected).abs().max()
    if not error <= allowed:
        raise ArithmeticError(f"off by {float(error):.3g}, where {float(allowed):.3g} is allowed")
    return graph, count


def measure(torch: Torch, row: Row, rounds: int, with_compile: bool) -> dict[str, Any]:
    x, w, bias = operands(torch, row)
    calls = eager_calls(torch, row)
    with torch.backends.cudnn.flags(enabled=True, benchmark=False, allow_tf32=False):
        expected = next(iter(calls.values()))(x.double(), w.double(), None if bias is None else bias.double())
    if with_compile:
        calls["compile"] = compiled_call(torch, row)
    l2_bytes = torch.cuda.get_device_properties(x.device).L2_cache_size
    copies = min(2 * l2_bytes // w.nbytes + 1, MOST_WEIGHT_COPIES) if row["op"] == "gemm" else 1
    weights = [w] + [w.clone() for _ in range(copies - 1)]

    graphs, refused = {}, {}
    for name, call in calls.items():
        try:
            graphs[name] = capture(torch, call, x, weights, bias, expected)
        except Exception as error:
            refused[name] = str(error).partition("\n")[0]
    turns = [name for i in range(rounds) for name in list(graphs)[:: -1 if i % 2 else 1]]
    laps = list(zip(turns, lap_times(torch, [graphs[name][0].replay for name in turns]), strict=True))
    times = {name: statistics.median(us for turn, us in laps if turn == name) / graphs[name][1] for name in graphs}
    compile_us = times.pop("compile", None)
    best = min(times, key=times.__getitem__, default="")
    return {"torch_us": times.get(best), "call": best, "compile_us": compile_us, "calls": times, "refused": refused}


def table_line(result: dict[str, Any]) -> str:
    cells = "".join(f"{result[key]:12.2f}" if result[key] else f"{'-':>12}" for key in ("torch_us", "compile_us"))
    notes = "".join(f"\n      {name}: {cause}" for name, cause in result["refused"].items())
    return f"{result['op']:6}{result['name']:22}{cells}  {result['call']}{notes}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gemm", type=Path, metavar="FILE")
    parser.add_argument("--conv", type=Path, metavar="FILE", help="with neither file, both default workloads run")
    parser.add_argument("--only", default="", metavar="A[,B...]", help="rows whose name contains one of these")
    parser.add_argument("--rounds", type=int, default=16)
    parser.add_argument("--compile", action="store_true", help="also time torch.compile with max-autotune")
    parser.add_argument(
        "--jobs", type=int, default=1, help="precompile in N processes; their tuning shares the GPU"
    )
    parser.add_argument("--json", action="store_true")
    arguments = parser.parse_args()
    files = {op: getattr(arguments, op) for op in COLUMNS if getattr(arguments, op)}
    files = files or {op: Path(__file__).parent / "workloads" / f"{op}.csv" for op in COLUMNS}
    parts = [part.strip().lower() for part in arguments.only.split(",") if part.strip()] or [""]
    try:
        rows = [row for op, path in files.items() for row in read_rows(op, path)]
        rows = [row for row in rows if any(part in row["name"].lower() for part in parts)]
        if not rows or arguments.rounds < 1:
            raise ValueError("--rounds must be at least 1" if rows else "no rows are selected")
        torch = start_torch()
    except (OSError, ValueError, ImportError) as error:
        parser.error(str(error))
    if not torch.cuda.is_available():
        sys.exit("PyTorch finds no GPU")
    if arguments.compile and arguments.jobs > 1:
        with ProcessPoolExecutor(arguments.jobs, multiprocessing.get_context("spawn")) as pool:
            list(pool.map(precompile, rows))

    results = []
    for row in rows:
        result: dict[str, Any] = {"op": row["op"], "name": row["name"]}
        try:
            result |= measure(torch, row, arguments.rounds, arguments.compile)
        except Exception as error:
            result |= {"torch_us": None, "call": "", "compile_us": None, "refused": {"row": repr(error)}}
        results.append(result | {"correct": result["torch_us"] is not None})
        print(f"[{len(results):2}/{len(rows)}] {table_line(result)}", file=sys.stderr)
    device = torch.cuda.get_device_name()
    if arguments.json:
        print(json.dumps({"device": device, "torch": torch.__version__, "rows": results}, indent=1))
    else:
        print(f"{device}, PyTorch {torch.__version__}\n{'op':6}{'name':22}{'eager us':>12}{'compile us':>12}  call")
        print("\n".join(map(table_line, results)))
    return 0 if all(result["correct"] for result in results) else 1


if __name__ == "__main__":
    sys.exit(main())
