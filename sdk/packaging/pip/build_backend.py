"""Lets pip install from a checkout or a git URL, by building the wheel as `./dev package` does.

A usual backend would link against the machine's libraries, which a login node seldom has.
"""

import os
import platform
import shutil
import subprocess
from pathlib import Path


class UnsupportedOperation(Exception):
    """By this name, a backend tells an installer to ask for a wheel instead."""


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    raise UnsupportedOperation("analyzer has no source package; install its wheel or its git URL")


def build_wheel(
    wheel_directory: str, config_settings: object = None, metadata_directory: object = None
) -> str:
    if platform.system() != "Linux":
        raise SystemExit("analyzer runs only on Linux. macOS and Windows are not supported.")
    # pip would refuse an older Python too, but only after the build. RHEL 8's own is 3.6.
    if tuple(map(int, platform.python_version_tuple()[:2])) < (3, 9):
        raise SystemExit("analyzer needs Python 3.9 or later. Its tarball needs no Python.")
    # pip's PYTHONPATH is meant for this Python, and not for the toolchain's.
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    if subprocess.run(["bash", "dev", "package", "wheel"], env=environment).returncode != 0:
        raise SystemExit("`./dev package wheel` failed")
    wheel = max(Path("build").glob("analyzer-*.whl"), key=os.path.getmtime)
    shutil.copy(wheel, wheel_directory)
    return wheel.name
