#!/usr/bin/env python3
"""Runs ResNet-18 through cuload, checks its logits against PyTorch's, and times both."""

from __future__ import annotations

import argparse
import importlib
import math
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

# The packages are imported at run time, so that the script can be checked without them.
Array = Any
Tensor = Any
Torch = Any

MODEL = "timm/resnet18.a1_in1k"
BATCHES = (1, 32)
ROUNDS, PASSES_PER_ROUND = 51, 20  # as in main.cpp
# Each of 21 layers rounds its weights, bias and output to f16, by up to 2^-11. Independent errors add in
# quadrature, and the factor of 4 covers the worst of many logits. Relative to an image's largest logit.
TOLERANCE = 4 * math.sqrt(3 * 21) * 2**-11


def read_checkpoint(path: Path | None) -> dict[str, Array]:
    file = path or importlib.import_module("huggingface_hub").hf_hub_download(MODEL, "model.safetensors")
    safetensors = importlib.import_module("safetensors")
    try:
        checkpoint: dict[str, Array] = importlib.import_module("safetensors.numpy").load_file(str(file))
    except (OSError, safetensors.SafetensorError) as error:
        raise ValueError(f"cannot read {file} as safetensors: {error}") from error
    return checkpoint


def fold(checkpoint: dict[str, Array]) -> dict[str, Array]:
    """Each layer's weight and bias in f16, with batch norm folded in and filters as [k, r, s, c]."""

    def get(key: str) -> Array:
        if key not in checkpoint:
            raise ValueError(f"the checkpoint lacks {key}, so it is not a ResNet-18")
        return checkpoint[key].astype("float64")

    folded = {key: get(key) for key in ("fc.weight", "fc.bias")}
    for name in (key.removesuffix(".weight") for key, value in checkpoint.items() if value.ndim == 4):
        norm = name.replace("conv", "bn").replace("downsample.0", "downsample.1")
        scale = get(f"{norm}.weight") / (get(f"{norm}.running_var") + 1e-5) ** 0.5
        folded[f"{name}.weight"] = (get(f"{name}.weight") * scale[:, None, None, None]).transpose(0, 2, 3, 1)
        folded[f"{name}.bias"] = get(f"{norm}.bias") - get(f"{norm}.running_mean") * scale
    return {key: value.astype("float16", order="C") for key, value in folded.items()}


def make_images(batch: int) -> Array:
    """Normalised NHWC images of a few coloured waves each, which the network puts in many different classes."""
    numpy = importlib.import_module("numpy")
    random = numpy.random.default_rng(batch)
    rows, columns = numpy.mgrid[:224, :224]
    images = numpy.zeros((batch, 224, 224, 3))
    for image in images:
        for _ in range(6):
            down, across = random.normal(size=2) * 10 ** random.uniform(-2, -0.5)
            wave = numpy.sin(down * rows + across * columns + random.uniform(0, 2 * math.pi))
            image += wave[..., None] * (random.normal(0, 0.5) + random.normal(0, 0.3, 3))
    return images.clip(-2, 2).astype("float16")


def export(folder: Path, folded: dict[str, Array], images: dict[int, Array]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, tensor in (folded | {f"images.{batch}": value for batch, value in images.items()}).items():
        tensor.tofile(folder / f"{name}.f16")


def run_cuload(program: Path, folder: Path, batch: int) -> tuple[str, float, Array]:
    """The GPU's name, the microseconds of one pass, and the logits."""
    done = subprocess.run([program.resolve(), folder, str(batch)], stdout=subprocess.PIPE, text=True, check=False)
    if done.returncode:
        raise ValueError(f"{program} ended with status {done.returncode}")
    device, microseconds = done.stdout.splitlines()[-2:]
    logits = importlib.import_module("numpy").fromfile(folder / f"logits.{batch}.f16", "float16")
    return device, float(microseconds), logits.reshape(batch, -1)


def compare(logits: Array, expected: Array) -> tuple[bool, str]:
    """Whether the logits match, and how closely."""
    scale = abs(expected).max(axis=1)
    error = (abs(logits - expected).max(axis=1) / scale).max()
    ranked = expected.copy()
    ranked.sort(axis=1)
    clear = ranked[:, -1] - ranked[:, -2] > TOLERANCE * scale
    same = logits.argmax(axis=1) == expected.argmax(axis=1)
    matches = bool(error <= TOLERANCE and same[clear].all())
    return matches, f"{error:8.3%}{f'{same.sum()}/{len(same)}':>8}  {'ok' if matches else 'WRONG'}"


def reference(torch: Torch, checkpoint: dict[str, Array], images: Array) -> Array:
    """The logits of timm's own model in f32, with nothing folded."""
    model = importlib.import_module("timm").create_model("resnet18", pretrained=False)
    model.load_state_dict({key: torch.tensor(value) for key, value in checkpoint.items()})
    return model.eval()(torch.tensor(images).float().permute(0, 3, 1, 2).contiguous()).numpy()


def torch_network(torch: Torch, folded: dict[str, Array], images: Array, fused: bool) -> Callable[[], Tensor]:
    """The network that cuload runs: folded, f16 and channels-last."""
    functional = torch.nn.functional

    def to_gpu(array: Array) -> Tensor:
        tensor = torch.tensor(array).cuda()
        return tensor.permute(0, 3, 1, 2) if tensor.ndim == 4 else tensor

    tensors = {key: to_gpu(value) for key, value in folded.items()}
    first = to_gpu(images)

    def conv(name: str, x: Tensor, stride: int, skip: Tensor = None, relu: bool = True) -> Tensor:
        weight, bias = tensors[f"{name}.weight"], tensors[f"{name}.bias"]
        geometry = ([stride] * 2, [weight.shape[2] // 2] * 2, [1, 1], 1)
        if fused and skip is not None:
            return torch.cudnn_convolution_add_relu(x, weight, skip, 1.0, bias, *geometry)
        if fused and relu:
            return torch.cudnn_convolution_relu(x, weight, bias, *geometry)
        y = functional.conv2d(x, weight, bias, *geometry)
        y = y if skip is None else y.add_(skip)
        return y.relu_() if relu else y

    def forward() -> Tensor:
        x = functional.max_pool2d(conv("conv1", first, 2), 3, 2, 1)
        for name in (f"layer{stage}.{block}" for stage in range(1, 5) for block in range(2)):
            stride = 2 if f"{name}.downsample.0.weight" in tensors else 1
            skip = x if stride == 1 else conv(f"{name}.downsample.0", x, 2, relu=False)
            x = conv(f"{name}.conv2", conv(f"{name}.conv1", x, stride), 1, skip)
        return functional.linear(x.mean((2, 3)), tensors["fc.weight"], tensors["fc.bias"])

    return forward


def time_torch(torch: Torch, forward: Callable[[], Tensor], as_graph: bool) -> tuple[float, Array]:
    """The median microseconds of one pass, and the logits."""
    for _ in range(3):
        logits = forward()
    torch.cuda.synchronize()
    one_pass = forward  # `forward` owns the weights, so it must outlive the graph
    if as_graph:
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph):
            logits = forward()
        logits.fill_(math.nan)
        one_pass = graph.replay
    start, end = (torch.cuda.Event(enable_timing=True) for _ in range(2))
    laps = []
    for _ in range(ROUNDS):
        start.record()
        for _ in range(PASSES_PER_ROUND):
            one_pass()
        end.record()
        end.synchronize()
        laps.append(1000 * start.elapsed_time(end) / PASSES_PER_ROUND)
    return statistics.median(laps), logits.cpu().numpy()


def run(weights: Path | None, program: Path, export_to: Path | None) -> bool:
    if not export_to and not program.is_file():
        raise ValueError(f"there is no {program}: build cuload-resnet18, and name it with --program")
    checkpoint = read_checkpoint(weights)
    folded, images = fold(checkpoint), {batch: make_images(batch) for batch in BATCHES}
    if export_to:
        export(export_to, folded, images)
        return True
    with tempfile.TemporaryDirectory() as folder:
        export(Path(folder), folded, images)
        ours = {batch: run_cuload(program, Path(folder), batch) for batch in BATCHES}

    torch: Torch = importlib.import_module("torch")
    if not torch.cuda.is_available():
        raise ValueError("PyTorch finds no GPU")
    torch.backends.cudnn.benchmark = True
    torch.backends.cuda.matmul.allow_fp16_reduced_precision_reduction = False
    torch.set_grad_enabled(False)
    print(f"{ours[1][0]}, PyTorch {torch.__version__}. Errors may reach {TOLERANCE:.2%} of the largest logit.")
    print(f"{'batch':>5}  {'run':24}{'us':>9}{'/ cuload':>10}{'error':>8}{'top-1':>8}")
    correct = True
    for batch, (_, our_time, our_logits) in ours.items():
        expected = reference(torch, checkpoint, images[batch])
        results = {"cuload, graph": (our_time, our_logits)}
        for fused, as_graph in ((False, False), (True, False), (False, True), (True, True)):
            name = f"PyTorch, {'fused' if fused else 'plain'} {'graph' if as_graph else 'eager'}"
            try:
                results[name] = time_torch(torch, torch_network(torch, folded, images[batch], fused), as_graph)
            except RuntimeError as error:
                print(f"{batch:5}  {name} failed: {error}")
                correct = False
        for name, (time, logits) in results.items():
            matches, cells = compare(logits, expected)
            print(f"{batch:5}  {name:24}{time:9.1f}{time / our_time:10.2f}{cells}", flush=True)
            correct &= matches
    return correct


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=Path("build/bin/cuload-resnet18"), metavar="FILE")
    parser.add_argument("--weights", type=Path, metavar="FILE", help=f"safetensors; by default {MODEL} is fetched")
    parser.add_argument("--export", type=Path, metavar="FOLDER", help="only write the program's input files")
    arguments = parser.parse_args()
    try:
        return 0 if run(arguments.weights, arguments.program, arguments.export) else 1
    except (OSError, ValueError, ImportError) as error:
        print(error, file=sys.stderr)
        return 1


if __name__ == "__main__":
    sys.exit(main())
