"""The checks of the Conan recipe and the vcpkg port."""

from __future__ import annotations

import json
import os
import shutil
from pathlib import Path

from world import Skipped, World, configure, expect, run


def expect_version(world: World, prefix: Path) -> None:
    found = run(
        "pkg-config", "--modversion", "cuload", env={"PKG_CONFIG_PATH": str(prefix / "share" / "pkgconfig")}
    )
    expect(found.strip() == world.version, f"pkg-config says {found}, and the macros {world.version}")


def expect_our_install(world: World, package: Path) -> None:
    """The same headers and CMake files mean the same targets, and that relink.cmake works as it does from there."""
    for folder in ("include/cuload", "share/cmake/cuload"):
        run("diff", "-r", world.prefix / folder, package / folder)


def build_consumer(world: World, build: Path, package: Path, *options: str) -> None:
    configure(world.main.parent, build, "-DWANTED_VERSION=0.1", *options)
    cache = (build / "CMakeCache.txt").read_text()
    expect(f"cuload_DIR:PATH={package}/share/cmake/cuload" in cache, "the consumer found another cuload")
    run("cmake", "--build", build)
    world.start(build / "app")


def conan_package(world: World, work: Path) -> None:
    home = {"CONAN_HOME": str(work / "home")}
    run("conan", "profile", "detect", env=home)
    run("conan", "create", "--no-remote", world.source, env=home)
    wanted = [f"--requires=cuload/{world.version}", "--no-remote", "-g", "CMakeToolchain", "-g", "CMakeDeps"]
    run("conan", "install", *wanted, "--deployer=direct_deploy", cwd=work, env=home)
    package = work / "direct_deploy" / "cuload"
    expect_our_install(world, package)
    expect((package / "licenses" / "LICENSE").is_file(), "the package has no licence")
    toolchain = f"-DCMAKE_TOOLCHAIN_FILE={work / 'conan_toolchain.cmake'}"
    build_consumer(world, work / "build", package, toolchain, "-DCMAKE_BUILD_TYPE=Release")


def vcpkg_port(world: World, work: Path) -> None:
    if not shutil.which("vcpkg") or not os.environ.get("VCPKG_ROOT"):
        raise Skipped("it needs vcpkg on PATH, and VCPKG_ROOT")
    # Nothing is downloaded, reported, or written to the user's vcpkg.
    places = [f"--x-{name}-root={work / name}" for name in ("install", "buildtrees", "packages")]
    alone = [
        "--no-downloads",
        "--disable-metrics",
        "--binarysource=clear",
        f"--downloads-root={work / 'downloads'}",
    ]
    port = f"--overlay-ports={world.source / 'ports'}"
    tools = {"VCPKG_FORCE_SYSTEM_BINARIES": "1"}
    run("vcpkg", "install", "cuload", port, "--enforce-port-checks", *places, *alone, cwd=work, env=tools)
    package = next((work / "install").glob("*/include/cuload")).parent.parent
    expect_our_install(world, package)
    toolchain = Path(os.environ["VCPKG_ROOT"], "scripts", "buildsystems", "vcpkg.cmake")
    options = [f"-DCMAKE_TOOLCHAIN_FILE={toolchain}", f"-DVCPKG_INSTALLED_DIR={work / 'install'}"]
    build_consumer(world, work / "build", package, *options)


def vcpkg_port_is_current(world: World, work: Path) -> None:
    """A manifest cannot read the version from a file."""
    stated = json.loads((world.source / "ports" / "cuload" / "vcpkg.json").read_text())["version"]
    expect(stated == world.version, f"vcpkg.json says {stated}, and version.hpp {world.version}")
