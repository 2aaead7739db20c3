"""report.py adds layers up into models, and torch_baseline.py takes its rows from cuload-bench."""

import os
import tempfile
import unittest
from pathlib import Path
from typing import Any
from unittest import mock

import report
import torch_baseline

BENCH = os.environ.get("CULOAD_TEST_BENCH", "")


def layer(op: str, name: str, count: int, cuload: float, vendor: float, best: float) -> report.Record:
    times = {"cuload_us": cuload, "vendor_us": vendor, "vendor_best_us": best, "floor_us": 1}
    return {"op": op, "name": name, "model": name[0], "count": count, "correct": True, "plan": "dot, x", **times}


class Report(unittest.TestCase):
    def setUp(self) -> None:
        self.rows = [
            layer("conv", "a0", 3, 2, 100, 3),
            layer("gemm", "a1", 1, 4, 5, 3),
            layer("gemm", "b0", 1, 1, 4, 1),
        ]
        self.torch = [
            {"op": row["op"], "name": row["name"], "torch_us": 5 + at} for at, row in enumerate(self.rows)
        ]

    def joined(self, **more: list[report.Record]) -> list[report.Record]:
        return report.joined([{"rows": self.rows, **more}], [{"rows": self.torch}])

    def test_a_model_is_the_sum_of_its_layers_against_the_faster_peer_of_each(self) -> None:
        lines = report.model_table(report.models_of(self.joined())).splitlines()
        self.assertEqual(lines[2], "| a | 10.0 | 20.0 | 2.00x | 1.20x | 2.50x | - | - |")
        self.assertIn("**Convolutional models, geometric mean** |  |  | **2.00x**", lines[3])
        self.assertIn("**Transformers, geometric mean** |  |  | **4.00x**", lines[5])

    def test_the_page_calls_a_models_time_a_sum_over_layers(self) -> None:
        text = report.section([{"device": "GPU", "libraries": {}}], [], self.joined(), "chart.svg", "rows.csv")
        self.assertIn("sums over layers", text)

    def test_a_first_choice_outside_the_tolerance_gives_way_to_the_vendors_best(self) -> None:
        self.rows[0] |= {"vendor_us": 1, "vendor_error": "element 0 is 42"}
        rows = self.joined()
        self.assertEqual(rows[0]["best_peer_us"], 3)
        self.assertEqual(
            report.exceptions(rows, True), ["The vendor's first choice was outside the tolerance on: `a0`."]
        )

    def test_a_model_with_a_layer_missing_has_no_figure_and_neither_has_its_mean(self) -> None:
        missing = {"op": "conv", "name": "a2", "model": "a", "count": 1, "correct": False, "error": "not reached"}
        models = report.models_of(self.joined(not_reached=[missing]))
        self.assertEqual([model.time("cuload_us") for model in models], [None, 1])
        self.assertIsNone(report.mean(models, "best_peer_us", "cuload_us"))
        del self.torch[0]
        self.assertEqual([model.time("best_peer_us") for model in report.models_of(self.joined())], [None, 4])

    def test_a_layer_is_behind_only_beyond_the_noise(self) -> None:
        self.assertEqual([row["name"] for row in self.rows if report.is_behind(row)], ["a1"])
        self.assertFalse(report.is_behind(self.rows[1] | {"vendor_spread": 0.2}))
        self.assertFalse(report.is_behind(self.rows[1] | {"cuload_us": 3.05}))


def derived(group: str, model: str, cuload: float, best: float, **more: object) -> report.Record:
    row = layer("gemm" if "m" in more else "conv", f"{group}/{model}.0.x2", 2, cuload, 100, best)
    return row | {"group": group, "model": f"{group}/{model}", **more}


def page(*runs: list[report.Record]) -> str:
    benches = [{"device": "GPU", "libraries": {}, "rows": rows} for rows in runs]
    return report.section(benches, [], report.joined(benches, []), "chart.svg", "rows.csv")


class Groups(unittest.TestCase):
    def test_each_group_has_its_columns_and_its_means_from_any_of_the_files(self) -> None:
        text = page(
            [derived("nchw_f32", "a", 10, 20, cuload_by_rule_us=11), derived("nchw_f32", "b", 1, 8)],
            [derived("nchw_f16", "a", 5, 15)],
        )
        self.assertIn("| Model | f16 NCHW, us | Gain | By rule | f32 NCHW, us | Gain | By rule |", text)
        self.assertIn("| a | 10.0 | 3.00x | - | 20.0 | 2.00x | 1.10x |", text)
        self.assertIn("| b | - | - | - | 2.0 | 8.00x | - |", text)
        self.assertIn("| **Geometric mean** |  | **-** | **-** |  | **4.00x** | **-** |", text)
        self.assertNotIn("rows or more", text)
        self.assertNotIn("chart.svg", text)

    def test_products_also_have_a_mean_from_384_rows_on(self) -> None:
        sizes = [("a", 1, 383), ("b", 2, 384), ("c", 32, 4096)]
        text = page([derived("gemm_f32", model, 1, best, m=m) for model, best, m in sizes])
        self.assertIn("| **Geometric mean** |  | **4.00x** |", text)
        self.assertIn("| **The same, with 384 rows or more** |  | **8.00x** |", text)

    def test_the_default_rows_keep_their_own_table_with_dashes_for_what_was_not_run(self) -> None:
        text = page([layer("conv", "a0", 1, 2, 9, 3), derived("nchw_f16", "a", 1, 50)])
        self.assertIn("| a | 2.0 | - | - | 1.50x | 2.00x | - | - |", text)
        self.assertIn("**Convolutional models, geometric mean** |  |  | **-** | **1.50x** |", text)
        self.assertIn("by more than noise: 0 of 1.", text)
        self.assertIn("chart.svg", text)

    def test_the_ten_layers_furthest_beyond_5_percent_are_listed(self) -> None:
        text = page([derived("nchw_tf32", f"m{us}", us, 100) for us in range(104, 118)])
        self.assertIn("by more than 5%: 12 of 14. These 10 are the furthest behind.", text)
        self.assertIn("| nchw_tf32/m108.0.x2 | 108.00 | 100.00 | 1.08x | `dot` |", text)
        self.assertNotIn("m107.0.x2", text)

    def test_a_run_that_was_cut_off_names_ten_rows_and_counts_the_rest(self) -> None:
        rows = [{"name": f"r{at}", "correct": False, "error": "not reached"} for at in range(25)]
        (note,) = report.exceptions(rows, True)
        self.assertTrue(note.endswith("`r8`, `r9` and 15 more."), note)


class Precision(unittest.TestCase):
    def test_pytorch_may_use_tf32_in_tf32_rows_alone(self) -> None:
        torch = mock.Mock()
        for dtype, allowed in [("f32", False), ("tf32", True), ("f16", False)]:
            torch_baseline.set_precision(torch, {"dtype": dtype})
            self.assertIs(torch.backends.cudnn.allow_tf32, allowed)
            self.assertIs(torch.backends.cuda.matmul.allow_tf32, allowed)

    def test_only_tf32_rows_get_a_wider_tolerance(self) -> None:
        row = {"op": "conv", "c": 96, "groups": 2, "r": 1}
        self.assertEqual(torch_baseline.tf32_error(row | {"dtype": "tf32"}), 1 / 32)
        self.assertEqual(torch_baseline.tf32_error(row | {"dtype": "f32"}), 0)


@unittest.skipUnless(Path(BENCH).is_file(), "cuload-bench was not built")
class Rows(unittest.TestCase):
    def rows_of(self, lines: list[str]) -> list[dict[str, Any]]:
        with tempfile.TemporaryDirectory() as directory:
            path = Path(directory, "rows.csv")
            path.write_text("\n".join(["name,dtype,m,n,k,trans_b,epilogue", *lines]), encoding="utf-8")
            return torch_baseline.listed_rows(BENCH, [f"--gemm={path}"])

    def test_a_row_arrives_with_its_sizes_and_its_epilogue(self) -> None:
        (row,) = self.rows_of(['"a, b",BF16,2,"4,096",8,yes,Residual + Leaky ReLU'])
        expected = {"op": "gemm", "name": "a, b", "dtype": "bf16", "m": 2, "n": 4096, "k": 8, "trans_b": True}
        self.assertEqual(
            row, expected | {"bias": False, "residual": True, "activation": "leaky_relu", "slope": 0.01}
        )

    def test_the_script_knows_every_layer_of_the_models_and_refuses_another_activation(self) -> None:
        rows = torch_baseline.listed_rows(BENCH, ["--models"])
        self.assertEqual(len({row["name"].partition(".")[0] for row in rows}), 15)
        for row in rows:
            torch_baseline.eager_calls(mock.Mock(), row)
        with self.assertRaisesRegex(ValueError, "does not know the activation elu"):
            torch_baseline.eager_calls(mock.Mock(), rows[0] | {"activation": "elu"})

    def test_the_groups_repeat_the_models_rows_in_their_own_layout_and_type(self) -> None:
        default = torch_baseline.listed_rows(BENCH, ["--models"])
        rows = {row["name"]: row for row in torch_baseline.listed_rows(BENCH, ["--groups=all"])}
        self.assertEqual(len(rows), 199 + 3 * 171 + 28)
        for row in default:
            self.assertEqual(rows[row["name"]], row)
            is_transformer = row["name"].startswith(("bert", "vit", "llama", "qwen"))
            for group in report.GEMM_GROUPS if is_transformer else report.NCHW_GROUPS:
                changed = {"name": f"{group}/{row['name']}", "dtype": group.partition("_")[2]}
                layout = {"layout": "nchw"} if row["op"] == "conv" else {}
                self.assertEqual(rows[changed["name"]], row | changed | layout)

    def test_only_selects_within_the_groups(self) -> None:
        rows = torch_baseline.listed_rows(BENCH, ["--groups=NCHW TF32", "--only=go_tower_16.0."])
        self.assertEqual([row["name"] for row in rows], ["nchw_tf32/go_tower_16.0.x1"])


if __name__ == "__main__":
    unittest.main()
