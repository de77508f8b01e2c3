"""Time whole processes."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass


@dataclass
class Timing:
    seconds: float
    peak_mb: float  # of the largest process, and never less than this script's own
    stdout: str  # the first MiB


def time_once(command: list[str]) -> Timing:
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as messages:
        start = time.monotonic()
        child = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=output, stderr=messages)
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.monotonic() - start
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode:
            messages.seek(0)
            said = messages.read(2000).decode(errors="replace")
            sys.exit(f"bench: exit {child.returncode} from {' '.join(command)[:120]}: {said}")
        output.seek(0)
        stdout = output.read(1 << 20).decode(errors="replace")
        return Timing(seconds, usage.ru_maxrss / 1000, stdout)


def peak_bytes(command: list[str], worst_exit: int = 0) -> int:
    """Ask GNU time, as a direct child inherits this script's peak, which hides a lower one."""
    with tempfile.NamedTemporaryFile("r") as kibibytes:
        timed = ["time", "-q", "-f", "%M", "-o", kibibytes.name, *command]
        done = subprocess.run(timed, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
        if not 0 <= done.returncode <= worst_exit:
            sys.exit(f"bench: exit {done.returncode} from {' '.join(command)}: {done.stderr}")
        return int(kibibytes.read()) * 1024


def time_in_turn(commands: dict[str, list[str]], rounds: int) -> dict[str, Timing]:
    """Return median timings. The commands take turns, so that drift affects them all alike."""
    runs = [{name: time_once(command) for name, command in commands.items()} for _ in range(rounds)]
    return {
        name: Timing(
            statistics.median(each[name].seconds for each in runs),
            max(each[name].peak_mb for each in runs),
            runs[0][name].stdout,
        )
        for name in commands
    }
