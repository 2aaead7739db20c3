"""Checks of the two routes that need no edit to a project: relink.cmake and archives.cmake."""

from __future__ import annotations

import shlex
import shutil
from pathlib import Path

from world import CUDART_ANSWER, NO_CUDA, Skipped, World, configure, expect, run, vendor_needs

ARCHITECTURE = "-DCMAKE_CUDA_ARCHITECTURES=80-virtual"
ALL_ANSWER = f"cuBLAS 1, Lt 1, cuDNN 1, {CUDART_ANSWER}"
NONE_ANSWER = f"cuBLAS 0, Lt 0, cuDNN 0, {CUDART_ANSWER}"


def need_toolkit(world: World) -> None:
    world.need_vendor()
    if not shutil.which("nvcc"):
        raise Skipped("nvcc is not installed")


def relink_option(scripts: Path) -> str:
    return f"-DCMAKE_PROJECT_INCLUDE={scripts / 'relink.cmake'}"


def starts_either_way(world: World, program: Path, without: str = "cuBLAS 0", having: str = "cuBLAS 1") -> None:
    output = run(program, env=NO_CUDA)
    expect(without in output, f"with no library, {program} said:\n{output}")
    world.start(program, having)


def relink_project(world: World, work: Path) -> None:
    need_toolkit(world)
    projects, prefix = world.projects / "relink", work / "a prefix"
    options = [relink_option(world.source / "cmake"), ARCHITECTURE, f"-DCMAKE_INSTALL_PREFIX={prefix}"]
    output = configure(projects / "project", work, *options)
    expect("CMake Warning" not in output, output)
    run("cmake", "--build", work, "--target", "install")
    compiled = sorted(path.name.split(".")[0] for path in (work / "_cuload").rglob("*.o"))
    expect(
        compiled == ["cuload_forward_cublas", "cuload_forward_cudnn", "cuload_forward_driver", "loader"],
        f"{compiled}",
    )

    starts_either_way(world, work / "everything", NONE_ANSWER, ALL_ANSWER)
    ways = sorted(work.glob("by_*"))
    expect(len(ways) == 10, f"it built {ways}")
    for program in ways:
        # A real static cuBLAS stays, and answers.
        if program.name != "by_static" or "linked statically: cublas_static" not in output:
            starts_either_way(world, program)
    for library in (work / "libblas_shared.so", work / "kernels" / "libshared_kernels.so"):
        expect(not vendor_needs(library), f"{library} links {vendor_needs(library)}")
        exported = run("nm", "-D", "--defined-only", library)
        expect("cuload" not in exported and "cublasGet" not in exported, f"{library} exports:\n{exported}")

    installed = "".join(path.read_text() for path in (prefix / "cmake").iterdir())
    expect("$<LINK_ONLY:CUDA::cublas>" in installed and "cuload::" not in installed, installed)
    for name, package in (("installed", prefix), ("built", work)):
        configure(projects / "user", work / name, f"-DPACKAGE={package}")
        run("cmake", "--build", work / name)
        starts_either_way(world, work / name / "shared")
        expect("cuBLAS 1" in run(work / name / "static"), "the static library does not serve its user")


def relink_old_c_project(world: World, work: Path) -> None:
    """From an install, where the other check is from a checkout."""
    need_toolkit(world)
    configure(world.projects / "relink" / "old", work, relink_option(world.prefix / "share" / "cmake" / "cuload"))
    run("cmake", "--build", work)
    starts_either_way(world, work / "app")


def relink_refusals(world: World, work: Path) -> None:
    world.need_vendor()
    (work / "empty").mkdir()
    cases = [
        (["-DITEM=nppc;cublas"], False, "-DCULOAD_KEEP_LINKED=nppc"),
        (["-DCULOAD_KEEP_LINKED=nppc"], True, "still needed to start: nppc"),
        (["-DITEM=$<TARGET_FILE:Vendor::blas>"], False, "app links Vendor::blas inside"),
        (["-DITEM=-Wl,-lcublas"], False, "app links -lcublas inside"),
        (["-DITEM=m"], True, "nothing was relinked"),
        (["-DITEM=cufft", f"-DCULOAD_CUDA_INCLUDE_DIRS={work / 'empty'}"], False, "forwarding cuFFT needs cufft.h"),
    ]
    for options, ok, wanted in cases:
        output = configure(
            world.projects / "relink" / "refused", work, relink_option(world.source / "cmake"), *options, ok=ok
        )
        expect(wanted in " ".join(output.split()), f"{options} should say '{wanted}':\n{output}")


def archives(world: World, work: Path) -> None:
    need_toolkit(world)
    script, out, sources = (
        world.source / "cmake" / "archives.cmake",
        work / "the archives",
        world.projects / "relink",
    )
    expect("-DDIR=out" in run("cmake", "-P", script, ok=False), "DIR is not asked for")
    refusal = run("cmake", f"-DDIR={out}", "-DLIBRARIES=cublass", "-P", script, ok=False)
    expect("'cublass'" in refusal, refusal)
    libraries = "-DLIBRARIES=cudart;cublas;cudnn;driver"
    run("cmake", "-DDIR=the archives", libraries, "-P", script, cwd=work, env={"CMAKE_BUILD_PARALLEL_LEVEL": "1"})
    written = sorted(path.name for path in out.iterdir())
    stems = ["cublas", "cublasLt", "cuda", "cudart", "cudnn"]
    expect(written == [*(f"lib{stem}.a" for stem in stems), "pkgconfig"], f"it wrote {written}")

    names = ("blas.c", "kernel.cu", "everything.cpp")
    run(
        "nvcc",
        "-c",
        *(flag.replace("-isystem", "-I") for flag in world.vendor),
        *(sources / name for name in names),
        cwd=work,
    )
    for order in (stems, stems[::-1]):
        run("nvcc", "blas.o", "kernel.o", "everything.o", "-L", out, *(f"-l{stem}" for stem in order), cwd=work)
        starts_either_way(world, work / "a.out", NONE_ANSWER, ALL_ANSWER)

    # In C, and into a shared library.
    path = {"PKG_CONFIG_PATH": str(out / "pkgconfig")}
    flags = shlex.split(run("pkg-config", "--cflags", "--libs", "cuload-forward-cublaslt", env=path))
    run("cc", "-shared", "-fPIC", "-Wl,--no-undefined", sources / "blas.c", *flags, "-o", work / "libblas.so")
    run("cc", sources / "main.c", work / "libblas.so", "-o", work / "app")
    expect(not vendor_needs(work / "libblas.so"), "pkg-config's flags link NVIDIA's library")
    starts_either_way(world, work / "app")
