"""Copies the libraries that an installation needs into it, from the toolchain that runs this."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

TOOLCHAIN = Path(sys.prefix).resolve()
LIBRARIES = "lib/analyzer/libraries"
LICENSES = "share/doc/analyzer/licenses"
# These packages are compiled into the program, and so are not among its shared libraries.
COMPILED_IN = {"howardhinnant_date", "libarchive", "libboost-headers", "tomlplusplus"}


def binaries_in(prefix: Path) -> list[Path]:
    return [prefix / "bin/analyzer", *sorted(prefix.glob("lib/analyzer/*/*.so*"))]


def needed_from_toolchain(binaries: list[Path]) -> dict[str, Path]:
    search = {"LD_LIBRARY_PATH": str(TOOLCHAIN / "lib")}
    listing = subprocess.check_output(["ldd", *binaries], text=True, env=os.environ | search)
    found = {
        name: Path(path).resolve() for name, path in re.findall(r"(\S+) => (.*) \(0x", listing)
    }
    return {name: path for name, path in found.items() if path.is_relative_to(TOOLCHAIN)}


def add_licenses(files: set[Path], folder: Path) -> None:
    """Copy the licences of the conda packages that the files come from."""
    for record in TOOLCHAIN.glob("conda-meta/*.json"):
        package = json.loads(record.read_text())
        own = {TOOLCHAIN / each for each in package["files"]}
        if package["name"] not in COMPILED_IN and not own & files:
            continue
        target = folder / package["name"]
        target.mkdir(parents=True)
        summary = f"{package['name']} {package['version']} from conda-forge: {package['license']}\n"
        (target / "README").write_text(summary)
        unpacked = Path(package["extracted_package_dir"])
        if not unpacked.is_dir():
            sys.exit(
                f"dev: the licence of {package['name']} has left micromamba's cache. "
                f"Remove {TOOLCHAIN}, and try again."
            )
        texts = unpacked.glob("info/licenses/**/*")
        for text in [*texts, *(each for each in own if "licenses" in each.parts)]:
            if text.is_file():
                shutil.copy(text, target)


def add_to(prefix: Path) -> None:
    needed = needed_from_toolchain(binaries_in(prefix))
    (prefix / LIBRARIES).mkdir()
    for name, file in needed.items():
        shutil.copy(file, prefix / LIBRARIES / name)
    add_licenses(set(needed.values()), prefix / LICENSES)
    for binary in binaries_in(prefix):
        subprocess.run(["strip", "--strip-unneeded", binary], check=True)
        # An RPATH, unlike a RUNPATH, comes before LD_LIBRARY_PATH, which a cluster's modules fill
        # with older libraries. It also serves a vendor's plugin that needs a new C++ library.
        way = os.path.relpath(prefix / LIBRARIES, binary.parent)
        command = ["patchelf", "--force-rpath", "--set-rpath", f"$ORIGIN/{way}", str(binary)]
        subprocess.run(command, check=True)


def oldest_glibc(prefix: Path) -> str:
    """Return the oldest version of glibc that has all the symbols that the installation uses."""
    listing = subprocess.check_output(
        ["readelf", "--version-info", *binaries_in(prefix)], text=True
    )
    return f"2.{max(map(int, re.findall(r'Name: GLIBC_2[.]([0-9]+)', listing)))}"
