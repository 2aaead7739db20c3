#!/usr/bin/env python3
"""Embeds sentences with cuload-encoder, checks each embedding against PyTorch's, and times both."""

from __future__ import annotations

import argparse
import importlib
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import checkpoint

# The packages are imported at run time, so that the script can be checked without them.
Model = Any
Tensor = Any
Torch = Any
Tokens = list[list[int]]
Embeddings = list[list[float]]

HERE = Path(__file__).resolve().parent
PADDING = -1
LEAST_COSINE = 0.999
ROUNDS, PASSES_PER_ROUND = 15, 20  # as in main.cpp


def make_batches(folder: Path) -> tuple[dict[str, Tokens], list[Tokens]]:
    """The batches to check, by name, and those to time."""
    tokenizer = importlib.import_module("transformers").AutoTokenizer.from_pretrained(folder)
    lines = (HERE / "sentences.txt").read_text(encoding="utf-8").splitlines()
    sentences: Tokens = [tokenizer.encode(line) for line in lines]

    def passage(first: int, length: int) -> list[int]:
        """The text from that sentence on, cut to that many tokens with its closing one."""
        ids: list[int] = tokenizer.encode(" ".join((lines * 3)[first % len(lines) :]))
        return ids[: length - 1] + ids[-1:]

    checked = {
        "one token": [sentences[5][1:2]],
        "one sentence": sentences[:1],
        "all sentences": sentences,
        "padded on the left": [[PADDING] * (37 - len(ids)) + ids for ids in sentences[:5]],
        "the longest": [passage(0, 256)],
        "long and short": [passage(1, 256), sentences[5], passage(2, 129)],
        "odd sizes": [passage(i, 131 - 19 * i) for i in range(7)],
        "many": [passage(i, 3 + i % 70) for i in range(150)],
    }
    return checked, [[passage(i, 64) for i in range(count)] for count in (1, 32)]


@dataclass
class Answer:
    seconds: float  # from the start of the process to its first embedding
    lines: list[list[float]]


def run_cuload(program: Path, folder: Path, tokens: Tokens, *flags: str, store: Path | None = None) -> Answer:
    # The driver's own cache would hide some of the cost of compiling.
    environment = {name: value for name, value in os.environ.items() if name != "CULOAD_CACHE"}
    environment |= {"CUDA_CACHE_DISABLE": "1"} | ({"CULOAD_CACHE": str(store)} if store else {})
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch) / "tokens.txt"
        file.write_text("".join(" ".join(map(str, ids)) + "\n" for ids in tokens))
        command = [str(program.resolve()), str(HERE / "kernels.cu"), str(folder / checkpoint.WEIGHTS), str(file)]
        start = time.perf_counter()
        with subprocess.Popen([*command, *flags], stdout=subprocess.PIPE, text=True, env=environment) as process:
            assert process.stdout
            first = process.stdout.readline()
            seconds = time.perf_counter() - start
            lines = [first, *process.stdout]
    if process.returncode:
        raise ValueError(f"{program} ended with status {process.returncode}")
    return Answer(seconds, [list(map(float, line.split())) for line in lines])


@dataclass
class Timing:
    microseconds: float
    embeddings: Embeddings


def time_cuload(program: Path, folder: Path, tokens: Tokens) -> dict[str, Timing]:
    """Also prints the time to the first answer."""
    with tempfile.TemporaryDirectory() as scratch:
        store = Path(scratch) / "store"
        by_rule = run_cuload(program, folder, tokens, "--time")
        measured = run_cuload(program, folder, tokens, "--measure", store=store)
        stored = run_cuload(program, folder, tokens, "--measure", "--time", store=store)
    print(
        f"First answer at batch {len(tokens)}: {by_rule.seconds:.2f} s by rule with no store, "
        f"{measured.seconds:.2f} s measuring into an empty store, {stored.seconds:.2f} s from that store",
        flush=True,
    )
    return {
        name: Timing(answer.lines[len(tokens)][0], answer.lines[len(tokens) + 1 :])
        for name, answer in (("cuload, graph", stored), ("cuload, graph, by rule", by_rule))
    }


def torch_forward(torch: Torch, model: Model, tokens: Tokens, masked: bool = True) -> Callable[[], Tensor]:
    """One pass as sentence-transformers defines it: the model, the mean over tokens, and scaling to length 1."""
    length = max(map(len, tokens))
    padded = torch.tensor([ids + [PADDING] * (length - len(ids)) for ids in tokens], device="cuda")
    ids, present = padded.clamp(min=0), padded != PADDING
    # A mask of four dimensions is used as it is, which spares each pass the work of building one.
    mask = torch.zeros(len(tokens), 1, length, length, dtype=model.dtype, device="cuda")
    mask.masked_fill_(~present[:, None, None, :], torch.finfo(model.dtype).min)
    shares = (present / present.sum(1, keepdim=True)).to(model.dtype)[:, None, :]

    def forward() -> Tensor:
        # Under a capture the whole model would make a mask of its own, and so rule out flash attention.
        output = model(input_ids=ids, attention_mask=mask) if masked else model.encoder(model.embeddings(ids))
        return torch.nn.functional.normalize((shares @ output.last_hidden_state)[:, 0])

    return forward


def time_torch(torch: Torch, forward: Callable[[], Tensor], as_graph: bool) -> Timing:
    for _ in range(3):
        embeddings = forward()
    one_pass = forward  # `forward` owns the inputs, so it must outlive the graph
    if as_graph:
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph):
            embeddings = forward()
        embeddings.zero_()
        one_pass = graph.replay
    torch.cuda.synchronize()
    laps = []
    for _ in range(ROUNDS):
        start = time.perf_counter()
        for _ in range(PASSES_PER_ROUND):
            one_pass()
        torch.cuda.synchronize()
        laps.append(time.perf_counter() - start)
    return Timing(1e6 * statistics.median(laps) / PASSES_PER_ROUND, embeddings.tolist())


def report(torch: Torch, title: str, embeddings: Embeddings, expected: Tensor) -> bool:
    """Prints the least cosine, and returns whether each embedding has the right direction and length 1."""
    actual = torch.tensor(embeddings, dtype=torch.float64)
    if actual.shape != expected.shape:
        raise ValueError(f"{title}: the embeddings are {list(actual.shape)}, not {list(expected.shape)}")
    cosine = torch.nn.functional.cosine_similarity(actual, expected.cpu().double()).min().item()
    matches = bool(cosine >= LEAST_COSINE and (actual.norm(dim=1) - 1).abs().max() < 2e-3)
    print(f"{title}{cosine:11.6f}  {'ok' if matches else 'WRONG'}", flush=True)
    return matches


def compare(program: Path, folder: Path) -> bool:
    checked, timed = make_batches(folder)
    with ThreadPoolExecutor() as pool:
        answers = list(pool.map(lambda tokens: run_cuload(program, folder, tokens), checked.values()))
    timings = [time_cuload(program, folder, tokens) for tokens in timed]

    torch: Torch = importlib.import_module("torch")
    if not torch.cuda.is_available():
        raise ValueError("PyTorch finds no GPU")
    torch.set_grad_enabled(False)
    model = checkpoint.torch_model(folder)
    print(f"\n{torch.cuda.get_device_name()}, PyTorch {torch.__version__}")
    print(f"{'batch':>5}  {'sentences':26}{'length':>8}{'cosine':>11}")
    correct = True
    for (name, tokens), answer in zip(checked.items(), answers):
        title = f"{len(tokens):5}  {name:26}{max(map(len, tokens)):8}"
        correct &= report(torch, title, answer.lines, torch_forward(torch, model, tokens)())

    references = [torch_forward(torch, model, tokens)() for tokens in timed]
    model.half()
    print(f"\n{'batch':>5}  {'run, at 64 tokens':26}{'us':>8}{'/ cuload':>10}{'cosine':>11}")
    for tokens, runs, expected in zip(timed, timings, references):
        runs["PyTorch, graph"] = time_torch(torch, torch_forward(torch, model, tokens), True)
        runs["PyTorch, graph, no mask"] = time_torch(torch, torch_forward(torch, model, tokens, False), True)
        runs["PyTorch, eager"] = time_torch(torch, torch_forward(torch, model, tokens), False)
        for name, run in runs.items():
            ratio = run.microseconds / runs["cuload, graph"].microseconds
            title = f"{len(tokens):5}  {name:26}{run.microseconds:8.1f}{ratio:10.2f}"
            correct &= report(torch, title, run.embeddings, expected)
    return correct


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=Path("build/bin/cuload-encoder"), metavar="FILE")
    source = parser.add_mutually_exclusive_group()
    source.add_argument("--export", type=Path, metavar="FOLDER", help=f"only fetch and export {checkpoint.MODEL}")
    source.add_argument("--model", type=Path, metavar="FOLDER", help="use what --export wrote, and fetch nothing")
    arguments = parser.parse_args()
    try:
        if arguments.export:
            checkpoint.export(arguments.export)
            return 0
        if not arguments.program.is_file():
            raise ValueError(f"there is no {arguments.program}: build cuload-encoder, and name it with --program")
        with tempfile.TemporaryDirectory() as scratch:
            if not arguments.model:
                checkpoint.export(Path(scratch))
            return 0 if compare(arguments.program, arguments.model or Path(scratch)) else 1
    except (OSError, ValueError, ImportError) as error:
        print(error, file=sys.stderr)
        return 1


if __name__ == "__main__":
    sys.exit(main())
