"""Gets the portable tarball, and the plugins that it lacks, from the driver to the executors."""

import functools
import json
import os
import platform
import shutil
import subprocess
import tarfile
from pathlib import Path
from typing import Any

import pyspark  # type: ignore[import]

# Spark unpacks the two archives under these names.
TARBALL = "analyzer-tarball"
PLUGINS = "analyzer-plugins"


def release_name(prefix: Path) -> str:
    """Return "analyzer-VERSION-linux-", with which a tarball's name and its top folder begin."""
    version = subprocess.check_output([prefix / "bin/analyzer", "--version"], text=True).split()[1]
    return f"analyzer-{version}-linux-"


def tarball_near(prefix: Path) -> Path | None:
    """Return the tarball that `./dev package` left in the prefix, or that it was unpacked from."""
    name = f"{release_name(prefix)}{platform.machine()}.tar.gz"
    for file in [prefix / name, prefix.parent / name]:
        # The folder may be a shared one such as /tmp, where anyone could leave a file of this name.
        if file.is_file() and file.stat().st_uid in (os.getuid(), prefix.stat().st_uid):
            return file
    return None


def is_of_this_version(tarball: Path, prefix: Path) -> bool:
    """The script and the program talk in ways that may change with any version."""
    with tarfile.open(tarball) as members:
        top = members.next()
        return top is not None and top.name.startswith(release_name(prefix))


def usable_plugins(command: list[str]) -> dict[str, Path]:
    listing = subprocess.check_output([*command, "plugins", "list", "--format=json"])
    table = json.loads(listing)["reports"]["plugins"]
    rows = [dict(zip((each["name"] for each in table["columns"]), row)) for row in table["rows"]]
    return {row["name"]: Path(row["path"]) for row in rows if row["status"] == "ok"}


def ship(spark: Any, prefix: Path, tarball: Path, plugins: dict[str, Path], scratch: Path) -> None:
    spark.addArchive(f"{tarball.resolve().as_uri()}#{TARBALL}")
    with tarfile.open(tarball) as members:
        in_tarball = {prefix / name.partition("/")[2] for name in members.getnames()}
    (scratch / PLUGINS).mkdir()
    for name, file in plugins.items():
        if file not in in_tarball:
            shutil.copyfile(file, scratch / PLUGINS / f"{name}{file.suffix}")
    # Spark unpacks a tar file with the modes in it, and the program refuses what all may write to.
    subprocess.run(["chmod", "-R", "go-w", scratch / PLUGINS], check=True)
    archive = shutil.make_archive(str(scratch / PLUGINS), "gztar", scratch / PLUGINS)
    spark.addArchive(f"{archive}#{PLUGINS}")


@functools.lru_cache(maxsize=1)
def command_on_executor(plugins: tuple[str, ...]) -> list[str]:
    """Return the command that runs the shipped program. It must be able to use these plugins."""
    (program,) = Path(pyspark.SparkFiles.get(TARBALL)).resolve().glob("*/bin/analyzer")
    command = [str(program), f"--plugin-dir={Path(pyspark.SparkFiles.get(PLUGINS)).resolve()}"]
    # Without this check, the logs of a plugin that cannot load would be left out silently.
    if unusable := set(plugins) - set(usable_plugins(command)):
        listing = subprocess.check_output([*command, "plugins", "list"], text=True)
        raise RuntimeError(f"this executor cannot use {', '.join(sorted(unusable))}:\n{listing}")
    return command
