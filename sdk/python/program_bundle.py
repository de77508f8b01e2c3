"""Packs the program, its plugins, their shared libraries and the dynamic loader into one archive,
so that they run on a Linux machine which has none of them."""

import json
import re
import subprocess
import tarfile
from pathlib import Path

# The loader runs the program and so counts as the executable, from which plugins are searched for.
LOADER = "bin/loader"
PROGRAM = "bin/analyzer"
PLUGINS = "plugins"
LIBRARIES = "libraries"
# This library runs the plugins that are mapping files.
MAPPING_LIBRARY = "lib/analyzer/readers/mapping.so"


def usable_plugins(program: Path, options: list[str]) -> dict[str, Path]:
    listing = subprocess.check_output([str(program), "plugins", "list", "--format=json", *options])
    table = json.loads(listing)["reports"]["plugins"]
    rows = [dict(zip((each["name"] for each in table["columns"]), row)) for row in table["rows"]]
    return {row["name"]: Path(row["path"]) for row in rows if row["status"] == "ok"}


def needed_by(binary: Path) -> dict[str, Path]:
    listing = subprocess.check_output(["ldd", str(binary)], text=True)
    found = re.findall(r"^\s*(?:(\S+) => )?(/.*) \(0x", listing, re.MULTILINE)
    return {
        LOADER if not name or name.startswith("/") else f"{LIBRARIES}/{name}": Path(path)
        for name, path in found
    }


def write_bundle(archive: Path, program: Path, plugins: dict[str, Path]) -> None:
    members = {PROGRAM: program, MAPPING_LIBRARY: program.resolve().parent.parent / MAPPING_LIBRARY}
    members |= {f"{PLUGINS}/{name}{path.suffix}": path for name, path in plugins.items()}
    for binary in [each for each in members.values() if each.suffix != ".toml"]:
        members |= needed_by(binary)
    with tarfile.open(archive, "w:gz", compresslevel=1, dereference=True) as tar:
        for name, path in members.items():
            tar.add(path, name)


def command_in(unpacked: Path) -> list[str]:
    loader = [str(unpacked / LOADER), "--library-path", str(unpacked / LIBRARIES)]
    return [*loader, str(unpacked / PROGRAM), f"--plugin-dir={unpacked / PLUGINS}"]
