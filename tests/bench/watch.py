"""Measure the share of a core that --watch takes, on a large log that grows and one that does not.

The watch draws on a pseudo-terminal, and its CPU time is read from /proc. That includes its
workers, which it ends after each reading. The span for a growing log includes the first reading.
"""

import os
import pty
import select
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from inputs import megabytes, standard_input
from scorecard import Scorecard
from settings import Settings

GROWING_S = 60
IDLE_S = 20
STEPS_PER_S = 5
# The log starts at this share of its full size, and never gets its end.
FIRST_SHARE = 0.9
MOST_PERCENT = 10
MOST_IDLE_PERCENT = 1
MOST_MEMORY_GROWTH = 1.2

Grow = Callable[[float], None]


def growing_file(source: Path, log: Path) -> Grow:
    def grow(share: float) -> None:
        with source.open("rb") as whole, log.open("ab") as part:
            whole.seek(part.tell())
            part.write(whole.read(int(source.stat().st_size * share) - part.tell()))

    return grow


def growing_store(source: Path, store: Path) -> Grow:
    shutil.copytree(source / "files", store / "files", ignore=shutil.ignore_patterns("*ed.log"))
    files = [each for each in (source / "stats").rglob("*") if each.is_file()]
    files = [each for each in files if b"total_time" not in each.read_bytes()]
    count = len(files)

    def grow(share: float) -> None:
        while len(files) > count * (1 - share):
            file = files.pop()
            link = store / file.relative_to(source)
            link.parent.mkdir(parents=True, exist_ok=True)
            link.hardlink_to(file)

    return grow


class Watch:
    def __init__(self, analyzer: str, log: Path) -> None:
        self.terminal, writer = pty.openpty()
        command = [analyzer, "--watch", str(log)]
        self.process = subprocess.Popen(command, stdout=writer, env=os.environ | {"TERM": "xterm"})
        os.close(writer)

    def status(self, field: int) -> int:
        """Return a field of /proc/PID/stat, numbered as in proc(5)."""
        text = Path(f"/proc/{self.process.pid}/stat").read_text()
        return int(text.rpartition(")")[2].split()[field - 3])

    def cpu_s(self) -> float:
        return sum(map(self.status, range(14, 18))) / os.sysconf("SC_CLK_TCK")

    def memory_mb(self) -> float:
        return self.status(24) * os.sysconf("SC_PAGE_SIZE") / 1e6

    def wait(self, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        while (left := deadline - time.monotonic()) > 0:
            if select.select([self.terminal], [], [], left)[0]:
                os.read(self.terminal, 1 << 16)


def measure(watch: Watch, grow: Grow, card: Scorecard) -> None:
    start, steps = time.monotonic(), GROWING_S * STEPS_PER_S
    for step in range(steps):
        grow(FIRST_SHARE + (1 - FIRST_SHARE) * step / steps)
        watch.wait(1 / STEPS_PER_S)
        if step == steps // 2:
            earlier_mb = watch.memory_mb()
    card.at_most(
        "% of core, growing", 100 * watch.cpu_s() / (time.monotonic() - start), MOST_PERCENT
    )
    watch.wait(GROWING_S)  # for the readings that are still due
    before_s = watch.cpu_s()
    watch.wait(IDLE_S)
    card.at_most("% of core, idle", 100 * (watch.cpu_s() - before_s) / IDLE_S, MOST_IDLE_PERCENT)
    card.show("memory at rest", f"{watch.memory_mb():7.0f} MB")
    card.at_most("memory, end/middle", watch.memory_mb() / earlier_mb, MOST_MEMORY_GROWTH)


def run(settings: Settings, card: Scorecard) -> None:
    for name, growing in (("spark", growing_file), ("toil", growing_store)):
        if name not in settings.formats:
            continue
        source = standard_input(name, settings)
        card.begin(f"watch {name}", f"{megabytes(source):,.0f} MB")
        with tempfile.TemporaryDirectory(dir=settings.cache) as folder:
            log = Path(folder, "log")
            grow = growing(source, log)
            grow(FIRST_SHARE)
            watch = Watch(settings.analyzer, log)
            try:
                measure(watch, grow, card)
            finally:
                watch.process.terminate()
                watch.process.wait()
                os.close(watch.terminal)
