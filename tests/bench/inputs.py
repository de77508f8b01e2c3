"""Make the synthetic inputs, and keep them for later runs."""

import subprocess
import sys
import tempfile
import zlib
from pathlib import Path

from settings import BENCH, STANDARD_EVENTS, Settings


def script(name: str, *arguments: object) -> list[str]:
    return [sys.executable, str(BENCH / f"{name}.py"), *map(str, arguments)]


def made(path: Path, command: list[str]) -> Path:
    """Run the command, with an output path added, unless an earlier run finished it."""
    if not path.exists():
        with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
            part = Path(scratch, "part")
            subprocess.run([*command, str(part)], check=True, stdout=subprocess.DEVNULL)
            part.rename(path)
    return path


def floor_program(settings: Settings) -> Path:
    command = ["c++", "-O2", "-DNDEBUG", "-std=c++20", str(BENCH / "floor.cpp"), "-o"]
    version = zlib.crc32((BENCH / "floor.cpp").read_bytes())
    return made(settings.cache / f"floor-{version}", command)


def grown(name: str, events: int, settings: Settings) -> Path:
    command = script(f"grow_{name}", "--events", events, "--seed", settings.seed)
    if name == "ducc":
        command += ["--layout", "lines"]
    return made(settings.cache / f"{name}-{events}-{settings.seed}", command)


def standard_input(name: str, settings: Settings) -> Path:
    return grown(name, settings.scaled(STANDARD_EVENTS[name]), settings)


def megabytes(source: Path) -> float:
    files = source.rglob("*") if source.is_dir() else [source]
    return sum(file.stat().st_size for file in files if file.is_file()) / 1e6
