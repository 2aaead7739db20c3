"""The check of cuload_install_bundle(), which ways.py runs."""

from __future__ import annotations

from pathlib import Path

from world import Skipped, World, configure, expect, run

FOLDER = 'it\'s "a" ${b} $<c> @d@ [e] #ü'


def files_below(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if not path.is_dir())


def install_bundle(world: World, work: Path) -> None:
    """From an install that has no doctor, and from a checkout."""
    if not world.runtime:
        raise Skipped("there is no cudart to bundle")
    project = world.projects / "bundle"
    settings = [f"-DRUNTIME={world.runtime}", "-DCMAKE_BUILD_TYPE=Release"]
    package = f"-DCMAKE_PREFIX_PATH={world.prefix}"
    # Only PATHS can lead to the cudart.
    env = {"BUNDLE_FOLDER": FOLDER, "CULOAD_SOURCES": "explicit"}

    for option, words in (("-DALSO=cublaz", "unknown library"), ("-DCMAKE_SYSTEM_NAME=Linux", "cross-compiling")):
        refusal = configure(project, work / words, package, *settings, option, env=env, ok=False)
        expect(words in " ".join(refusal.split()), refusal)

    for name, origin in (("package", package), ("checkout", f"-DFROM_FOLDER={world.source}")):
        build, prefix, stage = work / name, work / f"{name} prefix", work / f"{name} stage"
        configure(project, build, origin, *settings, env=env)
        run("cmake", "--build", build)
        install: list[str | Path] = ["cmake", "--install", build, "--prefix", prefix]

        run(*install, "--component", "runtime", env={**env, "DESTDIR": str(stage)})
        staged = files_below(stage)
        expect(len(staged) == 1 and staged[0].name.startswith("libcudart.so."), f"it staged {staged}")
        cudart = prefix / FOLDER / staged[0].name
        expect(staged[0] == stage / cudart.relative_to("/") and not prefix.exists(), f"it staged {staged}")
        expect(staged[0].read_bytes() == (world.runtime / cudart.name).read_bytes(), "it is another cudart")
        manifest = (build / "install_manifest_runtime.txt").read_text()
        expect(manifest == str(cudart), f"the manifest is {manifest}")

        manual = prefix / "doc" / "CMakeLists.txt"
        run(*install, "--component", "manual", env=env)
        output = run(
            *install, "--component", "unavailable", env={**env, "CULOAD_PATH": str(world.runtime)}, ok=False
        )
        expect("CULOAD_CUDA_VERSION" in output, output)
        expect(files_below(prefix) == [manual], f"other components installed {files_below(prefix)}")

        for state in ("from", "already there"):
            output = run("cmake", "--install", build, "--prefix", prefix.name, cwd=work, env=env)
            expect(f"MiB  {state}" in output and "the driver is never bundled" in output, output)
        expect(files_below(prefix) == [manual, cudart], f"it installed {files_below(prefix)}")
