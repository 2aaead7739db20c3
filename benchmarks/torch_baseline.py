#!/usr/bin/env python3
"""Times PyTorch's best eager call, and on request torch.compile, on cuload-bench's rows and by its method."""

from __future__ import annotations

import argparse
import contextlib
import importlib
import itertools
import json
import multiprocessing
import os
import shutil
import statistics
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

# PyTorch is imported at run time, so that the script can be checked without it.
Torch = Any
Tensor = Any
Shared = Any  # a lock, counter, array or pipe of multiprocessing
Call = Callable[[Tensor, Tensor, Tensor, Tensor], Tensor]  # input, weights, bias, residual
Row = dict[str, Any]  # as cuload-bench --list --json prints it

DTYPES = {"f16": "float16", "bf16": "bfloat16", "tf32": "float32", "f32": "float32", "f64": "float64"}
CACHES_OF_WEIGHTS = 8
MOST_WEIGHT_COPIES = 512
REPLAY_US = 2000
PRECOMPILE_SHARE = 0.6  # of --time-limit


def listed_rows(bench: str | None, selection: list[str]) -> list[Row]:
    """The rows as cuload-bench reads them. It explains a bad workload itself."""
    built = Path(__file__).resolve().parent.parent / "build" / "bin" / "cuload-bench"
    program = shutil.which(bench) if bench else shutil.which(str(built)) or shutil.which(built.name)
    if not program:
        where = f"--bench is '{bench}', which is no program" if bench else f"neither {built} nor PATH has it"
        raise ValueError(f"cuload-bench reads the rows, but {where}. Build it, and give its path with --bench")
    # Descriptors stay open, because a workload may be a pipe.
    command = [program, "--list", "--json", *selection]
    listing = subprocess.run(command, stdout=subprocess.PIPE, close_fds=False, check=False)
    if listing.returncode:
        sys.exit(2)
    try:
        rows: list[Row] = json.loads(listing.stdout)
    except ValueError as error:
        raise ValueError(f"{program} lists no JSON: it must be cuload-bench 0.2 or later") from error
    return rows


def start_torch() -> Torch:
    """PyTorch, held to the precision that cuload keeps."""
    for name in ("NVIDIA_TF32_OVERRIDE", "TORCH_ALLOW_TF32_CUBLAS_OVERRIDE"):
        if os.environ.pop(name, None) is not None:
            print(f"{name} is ignored, so that each row's dtype decides on TF32.", file=sys.stderr)
    torch: Torch = importlib.import_module("torch")
    torch.backends.cudnn.benchmark = True
    torch.backends.cuda.matmul.allow_fp16_reduced_precision_reduction = False
    torch.backends.cuda.matmul.allow_bf16_reduced_precision_reduction = False
    torch.set_grad_enabled(False)
    return torch


def set_precision(torch: Torch, row: Row) -> None:
    """Must come before a row's first call. By default PyTorch would use TF32 in every f32 convolution."""
    torch.backends.cudnn.allow_tf32 = torch.backends.cuda.matmul.allow_tf32 = row["dtype"] == "tf32"


def tf32_error(row: Row) -> float:
    """What an output may lose to TF32, as in cuload-bench: 2^-9 of each product, whose mean size is a quarter."""
    terms: int = row["k"] if row["op"] == "gemm" else row["c"] // row["groups"] * row["r"] ** 2
    return 2.0**-11 * (terms + 16) if row["dtype"] == "tf32" else 0


def operands(torch: Torch, row: Row) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    def random(*shape: int) -> Tensor:
        layout = torch.channels_last if len(shape) == 4 and row["layout"] == "nhwc" else torch.contiguous_format
        dtype = getattr(torch, DTYPES[row["dtype"]])
        return torch.empty(shape, device="cuda", dtype=dtype, memory_format=layout).uniform_(-1, 1)

    if row["op"] == "gemm":
        m, n, k = (row[key] for key in "mnk")
        x, w, output = random(m, k), random(n, k).t() if row["trans_b"] else random(k, n), [m, n]
    else:
        n, c, k, r = (row[key] for key in "nckr")
        x, w = random(n, c, row["h"], row["w"]), random(k, c // row["groups"], r, r)
        output = [n, k, *((row[side] + 2 * row["pad"] - r) // row["stride"] + 1 for side in "hw")]
    return x, w, random(output[1]) if row["bias"] else None, random(*output) if row["residual"] else None


def activation_of(torch: Torch, row: Row) -> Callable[[Tensor], Tensor]:
    """In place, where PyTorch can."""
    functional = torch.nn.functional
    activations: dict[str, Callable[[Tensor], Tensor]] = {
        "none": lambda y: y,
        "relu": lambda y: y.relu_(),
        "relu6": lambda y: functional.relu6(y, inplace=True),
        "leaky_relu": lambda y: functional.leaky_relu(y, row["slope"], inplace=True),
        "silu": lambda y: functional.silu(y, inplace=True),
        "mish": lambda y: functional.mish(y, inplace=True),
        "hardswish": lambda y: functional.hardswish(y, inplace=True),
        "hardsigmoid": lambda y: functional.hardsigmoid(y, inplace=True),
        "sigmoid": lambda y: y.sigmoid_(),
        "tanh": lambda y: y.tanh_(),
        "gelu": lambda y: functional.gelu(y, approximate="tanh"),
        "gelu_erf": lambda y: functional.gelu(y),
    }
    if row["activation"] not in activations:
        raise ValueError(f"this script does not know the activation {row['activation']}")
    return activations[row["activation"]]


def eager_calls(torch: Torch, row: Row) -> dict[str, Call]:
    """The sensible ways to write a row. The first is the plain one."""
    functional = torch.nn.functional
    activation, activate = row["activation"], activation_of(torch, row)

    def finish(y: Tensor, *addends: Tensor) -> Tensor:
        for addend in addends:
            if addend is not None:
                y.add_(addend)
        return activate(y)

    calls: dict[str, Call] = {}
    if row["op"] == "gemm":
        calls["linear"] = lambda x, w, b, z: finish(functional.linear(x, w.t(), b), z)
        if row["bias"]:
            calls["mm"] = lambda x, w, b, z: finish(torch.mm(x, w), b, z)
        if row["residual"]:
            calls["addmm"] = lambda x, w, b, z: finish(torch.addmm(z, x, w), b)
        elif row["bias"] and activation in ("relu", "gelu"):
            gelu = activation == "gelu"
            calls["_addmm_activation"] = lambda x, w, b, _: torch._addmm_activation(b, x, w, use_gelu=gelu)
        return calls

    geometry = ([row["stride"]] * 2, [row["pad"]] * 2, [1, 1], row["groups"])
    calls["conv2d"] = lambda x, w, b, z: finish(functional.conv2d(x, w, b, *geometry), z)
    if activation in ("relu", "relu6"):

        def with_relu(x: Tensor, w: Tensor, b: Tensor, z: Tensor) -> Tensor:
            if z is None:
                y = torch.cudnn_convolution_relu(x, w, b, *geometry)
            else:
                y = torch.cudnn_convolution_add_relu(x, w, z, 1, b, *geometry)
            return y if activation == "relu" else activate(y)

        calls["cudnn_convolution_add_relu" if row["residual"] else "cudnn_convolution_relu"] = with_relu
    return calls


def compiled_call(torch: Torch, row: Row) -> Call:
    torch.compiler.reset()  # rows share code objects, and would reach the limit on recompilation
    plain = next(iter(eager_calls(torch, row).values()))
    call: Call = torch.compile(plain, mode="max-autotune-no-cudagraphs", dynamic=False)
    return call


def promise(row: Row) -> int:
    """Lowest for the rows on which torch.compile is likeliest to beat the vendor's libraries."""
    if row["op"] == "conv":
        return 0 if row["groups"] > 1 or row["c"] % 8 else 2
    m, n, k = (row[key] for key in "mnk")
    return 0 if n % 8 or k % 8 else 1 if m <= 64 else 2 if m * n * k < 2**34 else 3


def tune_in_turns(lock: Shared) -> None:
    """Makes Inductor hold `lock` while it times a candidate, lest other processes' kernels sway its choice."""
    benchmarker = importlib.import_module("torch._inductor.runtime.benchmarking").benchmarker
    unlocked = benchmarker.benchmark_gpu

    def locked(*args: object, **kwargs: object) -> object:
        held = lock.acquire(timeout=20)  # its holder may have crashed
        try:
            return unlocked(*args, **kwargs)
        finally:
            if held:
                lock.release()

    benchmarker.benchmark_gpu = locked


def take(counter: Shared) -> int:
    with counter.get_lock():
        counter.value += 1
        return int(counter.value) - 1


def precompile_worker(rows: list[Row], taken: Shared, done: Shared, gpu_lock: Shared) -> None:
    """Fills PyTorch's caches on disk. A failure comes again, and is reported, when the row is timed."""
    os.dup2(2, 1)  # standard output is the report's
    torch = start_torch()
    try:
        tune_in_turns(gpu_lock)
    except (ImportError, AttributeError) as error:
        print(f"tuning will share the GPU: {error}", file=sys.stderr)
    while (at := take(taken)) < len(rows):
        try:
            set_precision(torch, rows[at])
            compiled_call(torch, rows[at])(*operands(torch, rows[at]))
            torch.cuda.synchronize()
            done[at] = 1
        except Exception as error:
            print(f"precompiling {rows[at]['name']}: {error}", file=sys.stderr)


def precompile(rows: list[Row], jobs: int, deadline: float | None) -> list[Row]:
    """Compiles rows in parallel until the deadline, and returns them with the finished ones first."""
    context = multiprocessing.get_context("spawn")
    done = context.RawArray("b", len(rows))
    shared = (rows, context.Value("i", 0), done, context.RLock())
    workers = [context.Process(target=precompile_worker, args=shared) for _ in range(min(jobs, len(rows)))]
    try:
        for worker in workers:
            worker.start()
        with contextlib.suppress(ImportError):
            importlib.import_module("torch._inductor.compile_fx")  # takes seconds, which are free now
        for worker in workers:
            worker.join(None if deadline is None else max(deadline - time.monotonic(), 0))
    finally:
        running = [worker for worker in workers if worker.is_alive()]
        for worker in running:
            worker.kill()
        for worker in running:
            worker.join()
    print(f"precompiled {sum(done)} of {len(rows)} rows", file=sys.stderr)
    return [rows[at] for at in sorted(range(len(rows)), key=lambda at: not done[at])]


def lap_times(torch: Torch, work: list[Callable[[], Any]]) -> list[float]:
    events = [torch.cuda.Event(enable_timing=True) for _ in range(len(work) + 1)]
    for event, piece in zip(events, work, strict=False):
        event.record()
        piece()
    events[-1].record()
    torch.cuda.synchronize()
    return [1000 * start.elapsed_time(end) for start, end in itertools.pairwise(events)]


def capture(
    torch: Torch,
    call: Call,
    x: Tensor,
    weights: list[Tensor],
    addends: list[Tensor],
    expected: Tensor,
    slack: float,
) -> tuple[Any, int]:
    """A graph of many calls and their number, once its output has been checked. `slack` widens the tolerance."""
    call_us = min(lap_times(torch, [lambda: call(x, weights[0], *addends)] * 4))
    count = -(-int(min(max(REPLAY_US / call_us, 2), 256)) // len(weights)) * len(weights)
    graph = torch.cuda.CUDAGraph()
    graph.capture_begin()  # torch.cuda.graph may collect Python's garbage first, which takes longer than a row
    try:
        for i in range(count - 1):
            call(x, weights[i % len(weights)], *addends)
        output = call(x, weights[-1], *addends)
    finally:
        graph.capture_end()
    output.fill_(float("nan"))
    graph.replay()
    # Relative to the largest output: two roundings to 16 bits, or a long sum in 32 or 64.
    allowed = torch.finfo(output.dtype).eps * (2 if output.element_size() == 2 else 128) * expected.abs().max()
    allowed += slack
    error = (output.to(expected.dtype) - expected).abs().max()
    if not error <= allowed:
        raise ArithmeticError(f"off by {float(error):.3g}, where {float(allowed):.3g} is allowed")
    return graph, count


def measure(torch: Torch, row: Row, rounds: int, with_eager: bool, with_compile: bool) -> dict[str, Any]:
    set_precision(torch, row)
    x, w, *addends = operands(torch, row)
    calls = eager_calls(torch, row)
    wider = torch.float32 if x.element_size() == 2 else torch.float64
    with torch.backends.cudnn.flags(enabled=False):
        expected = next(iter(calls.values()))(*(t if t is None else t.to(wider) for t in (x, w, *addends)))
    if not with_eager:
        calls.clear()
    if with_compile:
        calls["compile"] = compiled_call(torch, row)
    l2_bytes = torch.cuda.get_device_properties(x.device).L2_cache_size
    copies = min(CACHES_OF_WEIGHTS * l2_bytes // w.nbytes + 1, MOST_WEIGHT_COPIES) if row["op"] == "gemm" else 1
    weights = [w] + [w.clone() for _ in range(copies - 1)]

    graphs, refused = {}, {}
    for name, call in calls.items():
        try:
            graphs[name] = capture(torch, call, x, weights, addends, expected, tf32_error(row))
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
    return f"{result['op']:6}{result['name']:36}{cells}  {result['call']}{notes}"


def unmeasured(row: Row, cause: str) -> dict[str, Any]:
    return {
        "op": row["op"],
        "name": row["name"],
        "torch_us": None,
        "call": "",
        "compile_us": None,
        "refused": {"row": cause},
        "correct": False,
    }


def outcome(torch: Torch, row: Row, rounds: int, with_eager: bool, with_compile: bool) -> dict[str, Any]:
    try:
        torch.cuda.empty_cache()  # each earlier graph had a pool of its own
        result = {"op": row["op"], "name": row["name"]} | measure(torch, row, rounds, with_eager, with_compile)
        return result | {"correct": result["torch_us" if with_eager else "compile_us"] is not None}
    except Exception as error:
        return unmeasured(row, repr(error))


def eager_worker(rows: list[Row], rounds: int, taken: Shared, parent: Shared) -> None:
    """Makes the slow first calls of some rows beside other workers, and times those rows when it is told to."""
    os.dup2(2, 1)  # standard output is the report's
    torch = start_torch()
    torch.cuda.set_stream(torch.cuda.Stream())
    own = []
    while not parent.poll() and (at := take(taken)) < len(rows):
        own.append(at)
        with contextlib.suppress(Exception):  # it comes again, and is reported, when the row is timed
            set_precision(torch, rows[at])
            tensors = operands(torch, rows[at])
            for call in eager_calls(torch, rows[at]).values():
                call(*tensors)
            torch.cuda.synchronize()
    with contextlib.suppress(EOFError, OSError):
        parent.send(len(own))
        parent.recv()
        for at in own:
            parent.send((at, outcome(torch, rows[at], rounds, True, False)))
        parent.recv()  # to exit now would disturb the next worker's timing


class EagerWorkers:
    """cuDNN compiles engines in a layer's first call, which can take a second. Processes share that work out."""

    def __init__(self, rows: list[Row], rounds: int, jobs: int) -> None:
        context = multiprocessing.get_context("spawn")
        self.rows, self.taken, self.pipes = rows, context.Value("i", 0), []
        for _ in range(min(jobs, len(rows))):
            pipe, far_end = context.Pipe()
            context.Process(target=eager_worker, args=(rows, rounds, self.taken, far_end), daemon=True).start()
            far_end.close()
            self.pipes.append(pipe)

    def results(self) -> Iterator[tuple[Row, dict[str, Any]]]:
        """Once all are ready, one at a time has the GPU. The rows of a worker that has died are not reached."""
        counts = {}
        for pipe in self.pipes:
            with contextlib.suppress(EOFError, OSError):
                counts[pipe] = pipe.recv()
        for pipe, count in counts.items():
            with contextlib.suppress(EOFError, OSError):
                pipe.send("time them")
                for _ in range(count):
                    at, result = pipe.recv()
                    yield self.rows[at], result


class Report:
    """The results so far, in the rows' own order. `output` holds them at all times, as JSON."""

    def __init__(self, torch: Torch, rows: list[Row], output: Path | None) -> None:
        self.device, self.version, self.output = torch.cuda.get_device_name(), str(torch.__version__), output
        self.results = {id(row): unmeasured(row, "not reached") for row in rows}
        self.lock = threading.Lock()
        self.save()

    def as_json(self) -> str:
        return json.dumps(
            {"device": self.device, "torch": self.version, "rows": list(self.results.values())}, indent=1
        )

    def save(self) -> None:
        if self.output:
            self.output.write_text(self.as_json() + "\n", encoding="utf-8")

    def add(self, row: Row, result: dict[str, Any]) -> None:
        with self.lock:
            self.results[id(row)] = result
            self.save()

    def finish(self, as_json: bool) -> int:
        """Prints the report and returns the exit status. It keeps the lock, so nothing is written afterwards."""
        self.lock.acquire()
        header = (
            f"{self.device}, PyTorch {self.version}\n{'op':6}{'name':36}{'eager us':>12}{'compile us':>12}  call"
        )
        print(
            self.as_json() if as_json else "\n".join([header, *map(table_line, self.results.values())]), flush=True
        )
        return 0 if all(result["correct"] for result in self.results.values()) else 1


def parser_of_arguments() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gemm", type=Path, metavar="FILE")
    parser.add_argument("--conv", type=Path, metavar="FILE", help="with neither file, both default workloads run")
    parser.add_argument("--models", action="store_true", help="run the layers of whole models instead")
    parser.add_argument("--groups", metavar="A[,B...]", help="run those models in these forms: see cuload-bench")
    parser.add_argument(
        "--bench", metavar="PROGRAM", help="cuload-bench, which reads the rows (default: in build/bin or PATH)"
    )
    parser.add_argument("--only", default="", metavar="A[,B...]", help="rows whose name contains one of these")
    parser.add_argument("--rounds", type=int, default=16)
    parser.add_argument("--compile", action="store_true", help="also time torch.compile with max-autotune")
    parser.add_argument("--no-eager", action="store_true", help="with --compile, time nothing else")
    parser.add_argument("--jobs", type=int, default=1, help="make the slow first calls in N processes")
    parser.add_argument("--time-limit", type=float, metavar="SECONDS", help="rows not reached by then get null")
    parser.add_argument("--output", type=Path, metavar="FILE", help="keep the JSON so far in this file")
    parser.add_argument("--json", action="store_true")
    return parser


def main() -> int:
    start = time.monotonic()
    parser = parser_of_arguments()
    arguments = parser.parse_args()
    limit = arguments.time_limit
    if limit is not None and not 0 < limit < threading.TIMEOUT_MAX:
        parser.error("--time-limit must be a number of seconds above 0")
    if arguments.no_eager and not arguments.compile:
        parser.error("--no-eager leaves nothing to time without --compile")
    parallel = arguments.compile and arguments.jobs > 1
    if parallel:
        # Rows are the unit of parallelism, and a worker that is killed must leave no pool of its own behind.
        os.environ["TORCHINDUCTOR_COMPILE_THREADS"] = "1"
    selecting = ("gemm", "conv", "groups", "only")
    selection = [f"--{name}={value}" for name in selecting if (value := getattr(arguments, name))]
    if arguments.rounds < 1:
        parser.error("--rounds must be at least 1")
    try:
        rows = listed_rows(arguments.bench, selection + ["--models"] * arguments.models)
        queue = sorted(rows, key=promise) if arguments.compile else rows
        in_workers = arguments.jobs > 1 and not arguments.compile
        workers = EagerWorkers(rows, arguments.rounds, arguments.jobs) if in_workers else None
        torch = start_torch()
        if not torch.cuda.is_available():
            sys.exit("PyTorch finds no GPU")
        torch.cuda.set_stream(torch.cuda.Stream())  # the default stream cannot be captured
        report = Report(torch, rows, arguments.output)
    except (OSError, ValueError, ImportError) as error:
        parser.error(str(error))
    if parallel:
        queue = precompile(queue, arguments.jobs, limit and start + PRECOMPILE_SHARE * limit)
    if limit:
        # A compilation cannot be interrupted, so another thread reports and ends the process.
        watchdog = threading.Timer(
            start + limit - time.monotonic(), lambda: os._exit(report.finish(arguments.json))
        )
        watchdog.daemon = True
        watchdog.start()

    here = (
        (row, outcome(torch, row, arguments.rounds, not arguments.no_eager, arguments.compile)) for row in queue
    )
    for count, (row, result) in enumerate(workers.results() if workers else here, 1):
        report.add(row, result)
        print(f"[{count:2}/{len(rows)}] {table_line(result)}", file=sys.stderr)
    return report.finish(arguments.json)


if __name__ == "__main__":
    sys.exit(main())
