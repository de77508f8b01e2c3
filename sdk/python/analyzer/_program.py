"""Runs the program, and turns its messages and its exit code into warnings and exceptions."""

from __future__ import annotations

import logging
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import IO, TypeVar

from ._errors import Error, GateFailed, InputWarning, UsageError

T = TypeVar("T")

ERRORS_BY_EXIT_CODE: dict[int, type[Error]] = {2: UsageError, 3: GateFailed}
# These options would send the answer elsewhere, or keep the program from ending.
RESERVED_OPTIONS = {"format", "output", "o", "watch", "help", "version", "list_reports"}


def program() -> Path:
    package = Path(__file__).resolve().parent
    # The wheel carries the installation. Otherwise this is PREFIX/lib/python*/*-packages/analyzer.
    prefix = package / "prefix" if (package / "prefix").is_dir() else package / "../../../.."
    file = (prefix / "bin/analyzer").resolve()
    if not file.is_file():
        raise Error(f"there is no program at {file}; install analyzer's wheel or conda package")
    return file


def flags_of(options: Mapping[str, object]) -> Iterator[str]:
    for name, given in options.items():
        if name in RESERVED_OPTIONS:
            raise UsageError(f"the option {name} is only for the command line")
        flag = "--" + name.replace("_", "-")
        for value in given if isinstance(given, (list, tuple)) else [given]:
            if value is True:
                yield flag
            elif value is not False and value is not None:
                yield f"{flag}={value}"


def warn(message: str) -> None:
    # Point at the caller's own line, however deep in this package the warning arises.
    level, frame = 1, sys._getframe()
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        level, frame = level + 1, frame.f_back
    warnings.warn(message, InputWarning, stacklevel=level)


def run_program(
    arguments: list[str], read: Callable[[IO[bytes]], T | None], folder: Path | None = None
) -> T:
    """Return what `read` makes of the program's output. `read` gives None if there is none."""
    with tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as messages:
        with subprocess.Popen(
            [program(), *arguments],
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=messages,
        ) as process:
            assert process.stdout
            try:
                result = read(process.stdout)
            except EOFError:
                result = None  # The program ended early, and its exit code says so.
            except BaseException:
                process.terminate()
                raise
        messages.seek(0)
        errors = []
        for line in messages.read().splitlines():
            level, _, text = line.removeprefix("analyzer: ").partition(": ")
            if level == "note":
                logging.getLogger("analyzer").info(text)
            elif level == "warning":
                warn(text)
            else:
                errors.append(text if level == "error" else line)
    if process.returncode == 0 and result is not None:
        return result
    kind = ERRORS_BY_EXIT_CODE.get(process.returncode, Error)
    error = kind("\n".join(errors) or f"analyzer gave no answer (exit code {process.returncode})")
    error.result = result
    raise error
