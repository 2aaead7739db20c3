#!/usr/bin/env python3
"""Writes the results in docs/performance.md, their chart and their rows, from the benchmarks' JSON."""

from __future__ import annotations

import argparse
import csv
import importlib
import json
import os
import statistics
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Record = dict[str, Any]

HERE = Path(__file__).resolve().parent
BEGIN, END = "<!-- results: written by benchmarks/report.py -->", "<!-- end of results -->"
OPS = {"gemm": "GEMM", "conv": "Convolution"}
LIBRARIES = {"driver": "driver API", "cublaslt": "cuBLASLt", "cudnn": "cuDNN", "nvrtc": "NVRTC"}
# These colours keep their contrast on white and on near black.
BARS = {"best_peer_us": ("Over the best peer", "#2f81d6"), "vendor_best_us": ("Over the vendor's best", "#d9822b")}
INK = "#7d8590"
# Each is one time over another. In the first two more is better, and in the others less.
RATIOS = {
    "Over the best peer": ("best_peer_us", "cuload_us"),
    "Over the vendor's best": ("vendor_best_us", "cuload_us"),
    "Time over the floor": ("cuload_us", "floor_us"),
    "Time by rule": ("cuload_by_rule_us", "cuload_us"),
    "Time without cuDNN": ("cuload_without_cudnn_us", "cuload_us"),
}
TIMES = [
    *("cuload_us", "best_peer_us", "vendor_us", "vendor_best_us", "torch_us", "compile_us", "floor_us"),
    *("cuload_by_rule_us", "cuload_without_cudnn_us"),
]
COLUMNS = ["op", "name", "correct", *TIMES, "plan", "cuload_by_rule_plan", "cuload_without_cudnn_plan"]
# The tuner itself keeps its incumbent against a smaller gain than this.
LEAST_NOISE = 0.02
# The groups that cuload-bench derives from the models. Its default rows have none.
NCHW_GROUPS = {"nchw_f16": "f16 NCHW", "nchw_tf32": "TF32 NCHW", "nchw_f32": "f32 NCHW"}
GEMM_GROUPS = {"gemm_f32": "f32"}
# Products with fewer rows are mostly bound by reading their weights.
MANY_ROWS = 384
FAR_BEHIND = 1.05
MOST_LISTED = 10


@dataclass
class Model:
    name: str
    layers: list[Record]

    @property
    def kind(self) -> str:
        return "Convolutional models" if any(row["op"] == "conv" for row in self.layers) else "Transformers"

    def time(self, key: str) -> float | None:
        """None unless every layer is correct and has this time."""
        if not all(row["correct"] and row.get(key) for row in self.layers):
            return None
        return float(sum(row.get("count", 1) * row[key] for row in self.layers))

    def ratio(self, over: str, under: str) -> float | None:
        above, below = self.time(over), self.time(under)
        return above / below if above and below else None


def load(path: Path, key: str, writer: str) -> Record:
    try:
        run = json.loads(path.read_bytes())
    except ValueError as error:
        raise ValueError(f"{path}: not JSON: {error}") from error
    if not isinstance(run, dict) or not {key, "device", "rows"} <= run.keys():
        raise ValueError(f"{path}: not the JSON that {writer} writes")
    return run


def best_peer(row: Record) -> float | None:
    """The faster of the vendor's first choice and PyTorch. A wrong first choice gives way to the vendor's best."""
    vendor = row.get("vendor_best_us" if row.get("vendor_error") else "vendor_us")
    if not row.get("vendor_us") or not row.get("torch_us"):
        return None
    return min(filter(None, (vendor, row.get("torch_us"))), default=None)


def joined(benches: list[Record], torches: list[Record]) -> list[Record]:
    """cuload-bench's rows, with PyTorch's times. Of two measurements of one row the later counts."""
    rows: dict[tuple[str, str], Record] = {}
    for part in ("not_reached", "rows"):
        for run in benches:
            rows |= {(row["op"], row["name"]): dict(row) for row in run.get(part, []) if row["op"] in OPS}
    for run in torches:
        for row in run["rows"]:
            times = {peer: row[peer] for peer in ("torch_us", "compile_us") if row.get(peer)}
            rows.get((row["op"], row["name"]), {}).update(times)
    for row in rows.values():
        row["best_peer_us"] = best_peer(row)
    return list(rows.values())


def in_group(rows: list[Record], group: str | None) -> list[Record]:
    return [row for row in rows if row.get("group") == group]


def models_of(rows: list[Record]) -> list[Model]:
    layers: dict[str, list[Record]] = {}
    for row in rows:
        if row.get("model"):
            layers.setdefault(row["model"], []).append(row)
    return sorted((Model(*item) for item in layers.items()), key=lambda model: (model.kind, model.name))


def is_behind(row: Record) -> bool:
    """Whether the vendor's best beats cuload by more than twice what the baseline differs from itself."""
    noise = max(2 * (row.get("vendor_spread") or 0), LEAST_NOISE)
    return (Model("", [row]).ratio("cuload_us", "vendor_best_us") or 0) > 1 + noise


def is_far_behind(row: Record) -> bool:
    return (Model("", [row]).ratio("cuload_us", "vendor_best_us") or 0) > FAR_BEHIND


def mean(members: list[Model], over: str, under: str) -> float | None:
    """None unless all have the ratio: a mean of the rest would pass for that of the whole."""
    ratios = [ratio for member in members if (ratio := member.ratio(over, under))]
    return statistics.geometric_mean(ratios) if members and len(ratios) == len(members) else None


def cell(value: float | None, form: str = "{:.2f}") -> str:
    return "-" if value is None else form.format(value)


def times(value: float | None) -> str:
    return cell(value, "{:.2f}x")


def strategy(row: Record) -> str:
    return f"`{row['plan'].partition(',')[0]}`" if row["correct"] else "**failed**"


def table(header: list[str], lines: Iterable[list[str]]) -> str:
    return "\n".join("| " + " | ".join(line) + " |" for line in [header, ["---"] * len(header), *lines])


def machine(benches: list[Record], torches: list[Record]) -> str:
    versions = [f"{LIBRARIES.get(name, name)} {v}" for run in benches for name, v in run["libraries"].items()]
    versions += [f"PyTorch {run['torch']}" for run in torches]
    return f"Measured on one {benches[0]['device']}, with {', '.join(dict.fromkeys(versions))}."


def model_table(models: list[Model]) -> str:
    lines = []
    for kind in dict.fromkeys(model.kind for model in models):
        members = [model for model in models if model.kind == kind]
        for model in members:
            figures = [cell(model.time(key), "{:,.1f}") for key in ("cuload_us", "best_peer_us")]
            lines.append([model.name, *figures, *(times(model.ratio(*pair)) for pair in RATIOS.values())])
        means = [f"**{times(mean(members, *pair))}**" for pair in RATIOS.values()]
        lines.append([f"**{kind}, geometric mean**", "", "", *means])
    return table(["Model", "cuload, us", "Best peer, us", *RATIOS], lines)


def group_table(rows: list[Record], groups: dict[str, str]) -> str:
    """A line for each model, and three columns for each of these groups that was run."""
    pairs = [RATIOS["Over the vendor's best"], RATIOS["Time by rule"]]
    columns = {
        title: {model.name.removeprefix(f"{group}/"): model for model in models_of(members)}
        for group, title in groups.items()
        if (members := in_group(rows, group))
    }
    if not columns:
        return ""
    models = {name: model for column in columns.values() for name, model in column.items()}

    def figures(model: Model | None) -> list[str]:
        if not model:
            return ["-"] * 3
        return [cell(model.time("cuload_us"), "{:,.1f}"), *(times(model.ratio(*pair)) for pair in pairs)]

    def means(title: str, names: list[str]) -> list[str]:
        line = [f"**{title}**"]
        for column in columns.values():
            members = [column[name] for name in names] if column.keys() >= set(names) else []
            line += ["", *(f"**{times(mean(members, *pair))}**" for pair in pairs)]
        return line

    names = sorted(models)
    lines = [[name, *(text for column in columns.values() for text in figures(column.get(name)))] for name in names]
    lines.append(means("Geometric mean", names))
    if large := [name for name in names if all(row.get("m", 0) >= MANY_ROWS for row in models[name].layers)]:
        lines.append(means(f"The same, with {MANY_ROWS} rows or more", large))
    return table(["Model", *(text for title in columns for text in (f"{title}, us", "Gain", "By rule"))], lines)


def single_table(rows: list[Record]) -> str:
    """The rows that are layers of no model."""
    lines = []
    for op, title in OPS.items():
        if members := [Model(row["name"], [row]) for row in rows if row["op"] == op]:
            means = [times(mean(members, *pair)) for pair in RATIOS.values()]
            lines.append([f"{title}, geometric mean of {len(members)}", *means])
    return table(["Single rows", *RATIOS], lines)


def behind(rows: list[Record], is_slower: Callable[[Record], bool], margin: str) -> str:
    def line(row: Record) -> list[str]:
        figures = [cell(row[key]) for key in ("cuload_us", "vendor_best_us")]
        return [row["name"], *figures, times(row["cuload_us"] / row["vendor_best_us"]), strategy(row)]

    compared = [row for row in rows if row["correct"] and row.get("vendor_best_us")]
    if not compared:
        return ""
    slower = sorted(filter(is_slower, compared), key=lambda row: row["vendor_best_us"] / row["cuload_us"])
    sentence = f"Layers behind the vendor's best by more than {margin}: {len(slower)} of {len(compared)}."
    if len(slower) > MOST_LISTED:
        sentence += f" These {MOST_LISTED} are the furthest behind."
    header = ["Layer", "cuload, us", "Vendor's best, us", "Time over it", "Strategy"]
    return f"{sentence}\n\n{table(header, map(line, slower[:MOST_LISTED]))}" if slower else sentence


def listed(rows: list[Record]) -> str:
    names = ", ".join(f"`{row['name']}`" for row in rows[:MOST_LISTED])
    return f"{names} and {len(rows) - MOST_LISTED} more" if len(rows) > MOST_LISTED else names


def exceptions(rows: list[Record], has_torch: bool) -> list[str]:
    reached = [row for row in rows if row.get("error") != "not reached"]
    # Only the default rows are set against PyTorch.
    untimed = [row for row in in_group(reached, None) if has_torch and not row.get("torch_us")]
    notes = {
        "Failed": [row for row in reached if not row["correct"]],
        "Not reached": [row for row in rows if row.get("error") == "not reached"],
        "Without a time from PyTorch": untimed,
        "The vendor's first choice was outside the tolerance on": [r for r in rows if r.get("vendor_error")],
    }
    return [f"{title}: {listed(members)}." for title, members in notes.items() if members]


def group_parts(rows: list[Record]) -> list[str]:
    tables = [text for groups in (NCHW_GROUPS, GEMM_GROUPS) if (text := group_table(rows, groups))]
    if not tables:
        return []
    legend = (
        "The same models in other layouts and types. **Gain** is over the vendor's best, and **By rule** is\n"
        "the time of a plan by rule over that of a measured one."
    )
    derived = [row for row in rows if row.get("group")]
    return ["### NCHW, TF32 and f32", legend, *tables, behind(derived, is_far_behind, f"{FAR_BEHIND - 1:.0%}")]


def creation(rows: list[Record], how: str) -> str:
    rows = [row for row in rows if row["correct"] and row.get("plan_seconds") is not None]
    if not rows:
        return ""
    longest = max(rows, key=lambda row: row["plan_seconds"])
    median = statistics.median(row["plan_seconds"] for row in rows)
    return (
        f"Creating a plan {how} took {median:.3f} s at the median, "
        f"and {longest['plan_seconds']:.2f} s at most (`{longest['name']}`)."
    )


def variant_table(variants: list[Record]) -> str:
    def line(row: Record) -> list[str]:
        figures = [cell(row.get(key)) for key in ("vendor_us", "default_us", "cuload_us")]
        gain = Model("", [row]).ratio("vendor_us", "cuload_us")
        errors = [cell(row[key], "{:.1e}") for key in ("relative_error", "vendor_relative_error")]
        return [f"`{row['variant']}`", row["name"], *figures, times(gain), *errors, strategy(row)]

    header = ["Variant", "Row", "Vendor default", "Default plan", "Variant's plan", "Ratio"]
    ordered = sorted(variants, key=lambda row: row["variant"])
    return table([*header, "Relative error", "Vendor's error", "Strategy"], map(line, ordered))


def charted(rows: list[Record]) -> list[Model]:
    """The default models that have a bar, or the rows where there is no model."""
    default = in_group(rows, None)
    models = models_of(default) or [Model(row["name"], [row]) for row in default]
    return [model for model in models if first_gain(model)]


def first_gain(model: Model) -> float:
    """That of its first bar, or 0 if it has none."""
    return next((gain for key in BARS if (gain := model.ratio(key, "cuload_us"))), 0)


def section(benches: list[Record], torches: list[Record], rows: list[Record], chart: str, rows_file: str) -> str:
    variants = [row for run in benches for row in run.get("variants", [])]
    stored = [row for row in variants if row["variant"] == "stored" and row["correct"]]
    default = in_group(rows, None)
    models, singles = models_of(default), [row for row in default if not row.get("model")]
    precompiled = any(run.get("precompile_seconds") for run in benches)
    how = "by measuring, with its kernels compiled beforehand," if precompiled else "by measuring"
    sums = "The times of models are sums over layers. " if models_of(rows) else ""
    parts = [
        f"{machine(benches, torches)}\n{sums}Every row is in [{rows_file}]({rows_file}). A dash was not measured.",
        model_table(models) if models else "",
        f"![cuload's speed over the best peer and the vendor's best]({chart})" if charted(rows) else "",
        single_table(singles) if singles else "",
        behind(default, is_behind, "noise"),
        *exceptions(rows, bool(torches)),
        f"{creation(rows, how)}\n{creation(stored, 'from the tuning store')}".strip(),
        *group_parts(rows),
    ]
    if timed := [row for row in variants if row not in stored]:
        note = "These count in no mean. With `constant_weights`, weights may stay in cache for all three."
        parts += ["### Opt-in variants", note, variant_table(timed)]
    return "\n\n".join(filter(None, parts))


def write_rows(rows: list[Record], path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(COLUMNS)
        for row in rows:
            strategies = [(row.get(key) or "").partition(",")[0] for key in COLUMNS if key.endswith("plan")]
            figures = [f"{row[key]:.2f}" if row.get(key) else "" for key in TIMES]
            writer.writerow([row["op"], row["name"], int(row["correct"]), *figures, *strategies])


def draw(rows: list[Record], device: str, path: Path) -> None:
    models = sorted(charted(rows), key=lambda model: (model.kind, -first_gain(model)))
    if not models:
        return
    # Imported at run time, so that the script can be checked without it.
    matplotlib: Any = importlib.import_module("matplotlib")
    inked = ("text.color", "axes.edgecolor", "axes.labelcolor", "xtick.color", "ytick.color")
    matplotlib.rcParams.update(dict.fromkeys(inked, INK))
    matplotlib.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "cuload", "font.size": 9})
    matplotlib.rcParams["font.sans-serif"] = ["DejaVu Sans"]
    size = (8, 1.3 + 0.34 * len(models))
    figure = importlib.import_module("matplotlib.figure").Figure(figsize=size, layout="constrained")
    axes = figure.subplots()
    # One pathological choice of the vendor's must not flatten every other bar.
    edge = 1.2 * max(1, *map(first_gain, models))
    for shift, (key, (label, colour)) in zip((-0.2, 0.2), BARS.items(), strict=True):
        gains = {at + shift: gain for at, model in enumerate(models) if (gain := model.ratio(key, "cuload_us"))}
        lengths = [min(gain, edge) - 1 for gain in gains.values()]
        axes.barh(list(gains), lengths, 0.38, left=1, color=colour, label=label if gains else None)
        for at, gain in gains.items():
            text = f" {gain:.2f}" + (", cut off" if gain > edge else "")
            axes.text(min(max(gain, 1), edge), at, text, va="center", fontsize=8)
    axes.use_sticky_edges = False
    axes.set_ylim(len(models) - 0.4, -0.6)
    axes.set_yticks(range(len(models)), [model.name for model in models])
    axes.xaxis.set_major_formatter("{x:g}x")
    axes.tick_params(axis="y", length=0)
    axes.axvline(1, color=INK, linewidth=0.8)
    axes.spines[["left", "top", "right"]].set_visible(False)
    what = "sums over layers" if models_of(rows) else "single layers"
    figure.suptitle(f"cuload's speed, {what}, {device}")
    figure.legend(loc="outside lower center", ncols=2, frameon=False)
    figure.savefig(path, transparent=True, metadata={"Date": None, "Creator": None})


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bench", type=Path, nargs="+", action="extend", required=True, metavar="JSON")
    parser.add_argument("--torch", type=Path, nargs="+", action="extend", default=[], metavar="JSON")
    parser.add_argument("--page", type=Path, default=HERE.parent / "docs" / "performance.md")
    parser.add_argument("--chart", type=Path, help="default: speedups.svg beside the page")
    parser.add_argument("--rows", type=Path, help="default: performance.csv beside the page")
    arguments = parser.parse_args()
    page = arguments.page
    chart = arguments.chart or page.with_name("speedups.svg")
    rows_file = arguments.rows or page.with_name("performance.csv")
    try:
        benches = [load(path, "libraries", "cuload-bench --json") for path in arguments.bench]
        torches = [load(path, "torch", "torch_baseline.py --json") for path in arguments.torch]
        if len(devices := sorted({run["device"] for run in benches + torches})) > 1:
            raise ValueError(f"times from different cards cannot be compared: {', '.join(devices)}")
        before, _, rest = page.read_text(encoding="utf-8").partition(BEGIN)
        _, end, after = rest.partition(END)
        if not end:
            raise ValueError(f"{page} lacks the lines {BEGIN} and {END}")
        rows = joined(benches, torches)
        if not any(Model("", [row]).ratio("vendor_best_us", "cuload_us") for row in rows):
            raise ValueError("no row is correct and has a time of the vendor's")
        links = [Path(os.path.relpath(path, page.parent)).as_posix() for path in (chart, rows_file)]
        text = section(benches, torches, rows, *links)
        draw(rows, devices[0], chart)
        write_rows(rows, rows_file)
        page.write_text(f"{before}{BEGIN}\n\n{text}\n\n{END}{after}", encoding="utf-8")
    except KeyError as error:
        parser.error(f"a row lacks the field {error}")
    except (OSError, ValueError, ImportError) as error:
        parser.error(str(error))
    return 0


if __name__ == "__main__":
    sys.exit(main())
