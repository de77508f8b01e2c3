"""Lets pip install from a checkout or a git URL, by building the wheel as `./dev package` does.

A usual backend would link against the machine's libraries, which a login node seldom has.
"""

from __future__ import annotations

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
    wheel_directory: str, config_settings: object = None, metadata_directory: str | None = None
) -> str:
    if platform.system() != "Linux":
        raise SystemExit("analyzer runs only on Linux. macOS and Windows are not supported.")
    # pip's PYTHONPATH is meant for this Python, and not for the toolchain's.
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    if subprocess.run(["bash", "dev", "package", "wheel"], env=environment).returncode != 0:
        raise SystemExit("`./dev package wheel` failed")
    wheel = max(Path("build").glob("analyzer-*.whl"), key=os.path.getmtime)
    shutil.copy(wheel, wheel_directory)
    return wheel.name
