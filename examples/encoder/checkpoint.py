"""Exports all-MiniLM-L6-v2 to a folder, and builds PyTorch's model from such a folder."""

from __future__ import annotations

import importlib
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
WEIGHTS, CONFIG, TOKENIZER = "weights.f16", "config.json", "tokenizer.json"


def tensor_names() -> Iterator[str]:
    """The checkpoint's tensors, in the order in which model.hpp expects them."""

    def parameters(*modules: str) -> list[str]:
        return [f"{module}.{kind}" for kind in ("weight", "bias") for module in modules]

    yield from (f"embeddings.{table}_embeddings.weight" for table in ("word", "position", "token_type"))
    yield from parameters("embeddings.LayerNorm")
    for layer in (f"encoder.layer.{index}" for index in range(6)):
        yield from parameters(*(f"{layer}.attention.self.{part}" for part in ("query", "key", "value")))
        for module in ("attention.output.dense", "attention.output.LayerNorm", "intermediate.dense"):
            yield from parameters(f"{layer}.{module}")
        for module in ("output.dense", "output.LayerNorm"):
            yield from parameters(f"{layer}.{module}")


def export(folder: Path) -> None:
    download = importlib.import_module("huggingface_hub").hf_hub_download
    tensors = importlib.import_module("safetensors.numpy").load_file(download(MODEL, "model.safetensors"))
    folder.mkdir(parents=True, exist_ok=True)
    (folder / WEIGHTS).write_bytes(b"".join(tensors[name].astype("<f2").tobytes() for name in tensor_names()))
    for name in (CONFIG, TOKENIZER):
        shutil.copyfile(download(MODEL, name), folder / name)


def torch_model(folder: Path) -> Any:  # noqa: ANN401
    """The `BertModel` of transformers, on the GPU and in f32."""
    torch, transformers = map(importlib.import_module, ("torch", "transformers"))
    config = transformers.AutoConfig.from_pretrained(folder)
    with torch.device("cuda"):
        model = transformers.AutoModel.from_config(config, add_pooling_layer=False)
    shapes = {name: tensor.shape for name, tensor in model.state_dict().items()}
    names = list(tensor_names())
    flat = torch.frombuffer(bytearray((folder / WEIGHTS).read_bytes()), dtype=torch.float16)
    parts = flat.split([shapes[name].numel() for name in names])
    model.load_state_dict({name: part.view(shapes[name]) for name, part in zip(names, parts)})
    return model.float().eval()
