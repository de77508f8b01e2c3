"""Makes the portable packages from the build of the preset `portable`. `./dev package` runs this.

usage: portable.py BUILD_FOLDER OUTPUT_FOLDER [tarball] [wheel] [conda]

All three hold the same installation, which carries every library that it needs except glibc's.
"""

import os
import platform
import shutil
import string
import subprocess
import sys
import tarfile
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import libraries

HERE = Path(__file__).resolve().parent
PYTHON_PACKAGE = "lib/python3/dist-packages/analyzer"


class Installation(NamedTuple):
    prefix: Path
    version: str
    oldest_glibc: str


def install(build: Path, prefix: Path) -> Installation:
    subprocess.run(
        ["cmake", "--install", build, "--prefix", prefix], check=True, stdout=subprocess.DEVNULL
    )
    libraries.add_to(prefix)
    # The builder's umask must not matter, and the program refuses plugins that all may write to.
    subprocess.run(["chmod", "-R", "a+rX,go-w", prefix], check=True)
    version = subprocess.check_output([prefix / "bin/analyzer", "--version"], text=True).split()[1]
    return Installation(prefix, version, libraries.oldest_glibc(prefix))


def make_tarball(installation: Installation, scratch: Path) -> Path:
    def without_owner(member: tarfile.TarInfo) -> tarfile.TarInfo:
        member.uid, member.gid, member.uname, member.gname = 0, 0, "root", "root"
        return member

    name = f"analyzer-{installation.version}-linux-{platform.machine()}"
    file = scratch / f"{name}.tar.gz"
    with tarfile.open(file, "w:gz") as tarball:
        tarball.add(installation.prefix, name, filter=without_owner)
    return file


def make_wheel(installation: Installation, scratch: Path) -> Path:
    # The installation lies within the Python package, so that every installer keeps them together.
    contents = scratch / "contents"
    shutil.copytree(installation.prefix / PYTHON_PACKAGE, contents / "analyzer")
    shutil.copytree(installation.prefix, contents / "analyzer/prefix")
    shutil.rmtree(contents / "analyzer/prefix/lib/python3")

    tag = f"manylinux_{installation.oldest_glibc.replace('.', '_')}_{platform.machine()}"
    metadata = contents / f"analyzer-{installation.version}.dist-info"
    metadata.mkdir()
    for template in (HERE / "wheel").iterdir():
        text = string.Template(template.read_text())
        filled = text.substitute(version=installation.version, platform=tag)
        (metadata / template.name).write_text(filled)
    pack = [sys.executable, "-m", "wheel", "pack", str(contents), "--dest-dir", str(scratch)]
    subprocess.run(pack, check=True, stdout=subprocess.DEVNULL)
    return next(scratch.glob("*.whl"))


def make_conda(installation: Installation, scratch: Path) -> Path:
    values = {**installation._asdict(), "python_package": PYTHON_PACKAGE, "build": int(time.time())}
    command = ["rattler-build", "build", f"--recipe={HERE / 'recipe.yaml'}", "--quiet"]
    command += [f"--output-dir={scratch}", "--channel=conda-forge", "--no-include-recipe"]
    settings = {f"ANALYZER_{name.upper()}": str(value) for name, value in values.items()}
    subprocess.run(command, check=True, env=os.environ | settings)
    return next(scratch.glob("linux-*/*.conda"))


MAKERS = {"tarball": make_tarball, "wheel": make_wheel, "conda": make_conda}


def main(build: str, output: str, *kinds: str) -> None:
    Path(output).mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=build) as folder:
        installation = install(Path(build), Path(folder, "prefix"))
        for kind in kinds:
            scratch = Path(folder, kind)
            scratch.mkdir()
            file = MAKERS[kind](installation, scratch)
            for earlier in Path(output).glob(f"analyzer-*{file.suffix}"):
                earlier.unlink()
            file.chmod(0o644)  # rattler-build leaves its package readable only by its owner.
            made = shutil.move(file, Path(output, file.name))
            print(f"dev: made {made} ({made.stat().st_size / 1e6:.1f} MB)")


if __name__ == "__main__":
    main(*sys.argv[1:])
