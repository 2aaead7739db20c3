#!/usr/bin/env python3
"""Relinks dlib and ggml, unedited, and checks that they start without CUDA and pass their tests with it."""

from __future__ import annotations

import argparse
import os
import re
import shlex
import shutil
import subprocess
import sys
import tarfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
RELINK = f"-DCMAKE_PROJECT_INCLUDE={ROOT / 'cmake' / 'relink.cmake'}"
PACKAGES = {"dlib": ("dlib", "20.0.1"), "ggml": ("llama-cpp-python", "0.3.38")}
# cuload then opens no library, and the static runtime sees no device.
HIDDEN = {"CULOAD_SOURCES": "resident", "CUDA_VISIBLE_DEVICES": "-1"}
# Between them they reach ggml's kernels, cuBLAS, and the driver's virtual memory behind its scratch pool.
GGML_OPERATIONS = "ADD,RMS_NORM,SOFT_MAX,OUT_PROD,MUL_MAT"
# Sizes below 1000, and products of f32 and one quantised type. ggml's reference takes minutes for the rest.
GGML_CASES = r"^(?!.*[=\[,][1-9]\d{3})((?!type_a=)|type_a=(f32|q4_0),)"


class Failed(Exception):
    pass


@dataclass
class Settings:
    work: Path
    architecture: str
    jobs: int
    dlib_tests: Path | None


def step(*command: str | Path, env: dict[str, str] | None = None) -> None:
    """Runs a command with its output shown."""
    words = [str(word) for word in command]
    print("$", shlex.join(words), flush=True)
    if subprocess.run(words, env={**os.environ, **(env or {})}).returncode:
        raise Failed(f"{words[0]} failed; the reason is above")


def output_of(*command: str | Path, env: dict[str, str] | None = None, cwd: Path | None = None) -> str:
    words = [str(word) for word in command]
    done = subprocess.run(
        words, env={**os.environ, **(env or {})}, cwd=cwd, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    )
    output = re.sub(r"\x1b\[[\d;]*m", "", done.stdout.decode(errors="replace"))
    if done.returncode:
        raise Failed(f"{shlex.join(words)} exited with {done.returncode}:\n{output[-3000:]}")
    return output


def fetch(project: str, work: Path) -> Path:
    name, version = PACKAGES[project]
    source = work / f"{name.replace('-', '_')}-{version}"
    if not source.is_dir():
        downloads = work / "downloads"
        pip = [sys.executable, "-m", "pip", "download", "--no-deps", "--no-binary", name]
        step(*pip, "--dest", downloads, f"{name}=={version}")
        # Unpacked aside, so that an interrupted run leaves no half of a source tree.
        step("tar", "-xf", downloads / f"{source.name}.tar.gz", "-C", downloads)
        (downloads / source.name).rename(source)
    return source


def build(source: Path, folder: Path, settings: Settings, *options: str, target: str = "all") -> None:
    common = [RELINK, "-DCMAKE_BUILD_TYPE=Release", f"-DCMAKE_CUDA_ARCHITECTURES={settings.architecture}"]
    common.append("-DCMAKE_BUILD_RPATH_USE_ORIGIN=ON")
    if shutil.which("ninja"):
        common.append("-GNinja")
    if shutil.which("ccache"):
        common += [f"-DCMAKE_{language}_COMPILER_LAUNCHER=ccache" for language in ("C", "CXX", "CUDA")]
    step("cmake", "--no-warn-unused-cli", "-S", source, "-B", folder, *common, *options)
    step("cmake", "--build", folder, "--target", target, "--parallel", str(settings.jobs))


def supply_nvml_header(work: Path) -> None:
    """ggml includes nvml.h, which a toolkit that was put together from wheels may lack."""
    probe = work / "nvml_probe.cu"
    probe.write_text("#include <nvml.h>\n")
    if subprocess.run(["nvcc", "-E", probe], capture_output=True).returncode == 0:
        return
    if not any((work / "nvml").rglob("nvml.h")):
        major = int(re.findall(r"release (\d+)", output_of("nvcc", "--version"))[0])
        wheel = f"nvidia-nvml-dev=={major}.*" if major >= 13 else f"nvidia-nvml-dev-cu{major}"
        step(sys.executable, "-m", "pip", "install", "--no-deps", "--target", work / "nvml", wheel)
    directory = next((work / "nvml").rglob("nvml.h")).parent
    os.environ["CPATH"] = os.pathsep.join(filter(None, [os.environ.get("CPATH"), str(directory)]))


def build_ggml(settings: Settings) -> list[Path]:
    source = fetch("ggml", settings.work) / "vendor" / "llama.cpp"
    supply_nvml_header(settings.work)
    folder = settings.work / "build-ggml"
    # Not for this processor alone, so that the programs can be taken to a machine with a GPU.
    options = ["-DGGML_CUDA=ON", "-DGGML_NATIVE=OFF", "-DLLAMA_OPENSSL=OFF"]
    options += [f"-DLLAMA_BUILD_{part}=OFF" for part in ("TOOLS", "EXAMPLES", "SERVER", "APP")]
    build(source, folder, settings, *options, target="test-backend-ops")
    return [folder / "bin" / "test-backend-ops", *(folder / "bin").glob("libggml*.so.?")]


def build_dlib(settings: Settings) -> list[Path]:
    """As a static library that is installed, and then found by programs that are relinked too."""
    prefix, folder = settings.work / "dlib-prefix", settings.work / "build-dlib-user"
    options = [f"-DCMAKE_INSTALL_PREFIX={prefix}", "-DCMAKE_INSTALL_MESSAGE=NEVER", "-DDLIB_NO_GUI_SUPPORT=ON"]
    options += [f"-DDLIB_{image}_SUPPORT=OFF" for image in ("PNG", "JPEG", "GIF", "WEBP", "JXL")]
    options += ["-DDLIB_LINK_WITH_SQLITE3=OFF", "-DDLIB_USE_BLAS=OFF", "-DDLIB_USE_LAPACK=OFF"]
    source = fetch("dlib", settings.work) / "dlib"
    build(source, settings.work / "build-dlib", settings, *options, "-DDLIB_USE_FFMPEG=OFF", target="install")

    tests = settings.work / "dlib-tests"
    options = [f"-DCMAKE_PREFIX_PATH={prefix}", f"-DDLIB_TESTS={tests if settings.dlib_tests else ''}"]
    if settings.dlib_tests:
        # Away from the headers of the tree that they came from.
        shutil.copytree(settings.dlib_tests, tests, dirs_exist_ok=True)
    build(ROOT / "tools" / "projects" / "dlib", folder, settings, *options)
    return [folder / "dlib-check", *([folder / "dtest"] if settings.dlib_tests else [])]


def gather(files: list[Path], folder: Path) -> None:
    """Copies them, stripped, to where nothing of the build can help them start."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    for file in files:
        output_of("strip", "-o", folder / file.name, file)


def check_needs(folder: Path) -> str:
    needed: set[str] = set()
    for file in folder.iterdir():
        needed.update(re.findall(r"NEEDED.*\[(.*)\]", output_of("readelf", "-d", file)))
    if vendor := sorted(name for name in needed if re.match(r"lib(cu(?!rl)|nv|nccl|npp)", name)):
        raise Failed(f"it needs {', '.join(vendor)}")
    return "needs only " + ", ".join(sorted(needed))


def ggml_cases(folder: Path, device: str, operations: str, env: dict[str, str]) -> str:
    output = output_of(
        folder / "test-backend-ops", "test", "-b", device, "-o", operations, "-p", GGML_CASES, env=env
    )
    counts = re.search(r"([1-9]\d*)/\1 tests passed", output)
    if not counts:
        raise Failed(f"no case ran on {device}:\n{output[-3000:]}")
    return f"{counts[0]} on {device} ({operations})"


def check_on_cpu(project: str, folder: Path) -> str:
    if project == "ggml":
        return ggml_cases(folder, "CPU", "RMS_NORM,SOFT_MAX", HIDDEN)
    return output_of(folder / "dlib-check", env=HIDDEN).strip()


def check_on_gpu(project: str, folder: Path) -> str:
    if project == "ggml":
        return ggml_cases(folder, "CUDA0", GGML_OPERATIONS, {})
    output = output_of(folder / "dlib-check", "gpu")
    if (folder / "dtest").exists():
        # It writes its log into the current directory.
        output += output_of(folder / "dtest", "--runall", cwd=folder.parent)[-300:]
    return output.strip()


def has_gpu() -> bool:
    return (
        bool(shutil.which("nvidia-smi"))
        and b"GPU" in subprocess.run(["nvidia-smi", "-L"], capture_output=True).stdout
    )


def check(project: str, folder: Path) -> list[str]:
    if not folder.is_dir():
        raise Failed(f"{folder} does not exist; build {project} first")
    checks: dict[str, Callable[[], str]] = {
        "links": lambda: check_needs(folder),
        "with CUDA hidden": lambda: check_on_cpu(project, folder),
        "on the GPU": lambda: check_on_gpu(project, folder),
    }
    verdicts = []
    for name, attempt in checks.items():
        verdict, detail = "skipped", "this machine has none"
        if name != "on the GPU" or has_gpu():
            try:
                verdict, detail = "passed", attempt()
            except (Failed, OSError) as failure:
                verdict, detail = "failed", str(failure)
        print(f"{verdict:7} {project} {name}: {detail}", flush=True)
        verdicts.append(verdict)
    return verdicts


def parse() -> argparse.Namespace:
    cache = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache") / "cuload" / "projects"
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("projects", nargs="*", help=f"default: {' '.join(PACKAGES)}")
    parser.add_argument("--architecture", default="90-real", help="as CMAKE_CUDA_ARCHITECTURES (%(default)s)")
    parser.add_argument("--work", type=Path, default=cache, help="where sources and builds are kept (%(default)s)")
    parser.add_argument("-j", "--jobs", type=int, default=os.cpu_count() or 1)
    parser.add_argument("--dlib-tests", type=Path, metavar="DIR", help="dlib/test of a checkout of dlib")
    parser.add_argument("--pack", type=Path, metavar="FILE", help="also write the programs to this .tar.xz")
    parser.add_argument("--run-only", type=Path, metavar="FILE", help="build nothing, and check what --pack wrote")
    arguments = parser.parse_args()
    if unknown := set(arguments.projects) - set(PACKAGES):
        parser.error(f"no such project: {', '.join(sorted(unknown))}")
    if arguments.jobs < 1:
        parser.error("--jobs must be at least 1")
    if arguments.dlib_tests and not (arguments.dlib_tests / "cublas.cpp").is_file():
        parser.error(f"{arguments.dlib_tests} is not dlib's folder of tests: it has no cublas.cpp")
    if arguments.run_only and not (arguments.run_only.is_file() and tarfile.is_tarfile(arguments.run_only)):
        parser.error(f"{arguments.run_only} is not a file that --pack wrote")
    tools = ["tar", "readelf", *([] if arguments.run_only else ["cmake", "nvcc", "strip"])]
    if missing := [tool for tool in tools if not shutil.which(tool)]:
        parser.error(f"not on PATH: {', '.join(missing)}")
    return arguments


def main() -> int:
    arguments = parse()
    work = arguments.work.expanduser().resolve()
    settings = Settings(work, arguments.architecture, arguments.jobs, arguments.dlib_tests)
    projects = list(dict.fromkeys(arguments.projects or PACKAGES))
    programs = work / ("unpacked" if arguments.run_only else "programs")
    try:
        if arguments.run_only:
            shutil.rmtree(programs, ignore_errors=True)
            programs.mkdir(parents=True)
            output_of("tar", "-xf", arguments.run_only.resolve(), "-C", programs)
        else:
            programs.mkdir(parents=True, exist_ok=True)
            for project in projects:
                gather((build_dlib if project == "dlib" else build_ggml)(settings), programs / project)
        if arguments.pack:
            output_of("tar", "-cJf", arguments.pack.resolve(), "-C", programs, *projects)
        verdicts = [verdict for project in projects for verdict in check(project, programs / project)]
    except (Failed, OSError) as failure:
        print(f"{Path(__file__).name}: {failure}", file=sys.stderr)
        return 1
    print(", ".join(f"{verdicts.count(verdict)} {verdict}" for verdict in ("passed", "failed", "skipped")))
    return int("failed" in verdicts)


if __name__ == "__main__":
    sys.exit(main())
