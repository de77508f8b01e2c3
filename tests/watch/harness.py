"""Runs `analyzer --watch` on a pseudo-terminal or a pipe, and waits for what it shows."""

import fcntl
import os
import pty
import re
import select
import struct
import subprocess
import termios
import time
from collections.abc import Callable
from pathlib import Path

ANALYZER = os.environ["ANALYZER"]
# Only a failing test waits this long.
PATIENCE_S = 120
ENVIRONMENT = {"TERM": "xterm", "NO_COLOR": "1"} | {
    name: value for name, value in os.environ.items() if name.endswith("SAN_OPTIONS")
}
GO_HOME = "\x1b[H"
END_OF_FRAME = "\x1b[?7h\x1b[J"


def without_escapes(text: str) -> str:
    return re.sub(r"\x1b\[[0-9?]*[A-Za-z]", "", text)


def ordinary(folder: Path, *arguments: str) -> str:
    """Return what analyzer prints without --watch."""
    command = [ANALYZER, *arguments]
    return subprocess.run(
        command, cwd=folder, env=ENVIRONMENT, capture_output=True, text=True, check=False
    ).stdout


def wait_until(holds: Callable[[], object], pause: Callable[[], object] | None = None) -> None:
    deadline = time.monotonic() + PATIENCE_S
    while not holds():
        assert time.monotonic() < deadline, "it never happened"
        pause() if pause else time.sleep(0.02)


class Watch:
    """A running watch. Its standard output and standard error arrive together in `output`."""

    def __init__(self, folder: Path, *arguments: str, lines: int | None = None) -> None:
        """Use a terminal of that many `lines`, or else a pipe."""
        self.reader, writer = pty.openpty() if lines else os.pipe()
        if lines:
            self.resize(lines, 80)
        self.process = subprocess.Popen(
            [ANALYZER, "--watch", *arguments],
            cwd=folder,
            env=ENVIRONMENT,
            stdin=subprocess.DEVNULL,
            stdout=writer,
            stderr=writer,
        )
        os.close(writer)
        self.draws = bool(lines)
        self.received = b""
        self.has_ended = False

    def __enter__(self) -> "Watch":
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        self.process.kill()
        self.process.wait()
        os.close(self.reader)
        if error:
            raise AssertionError(f"the watch printed:\n{without_escapes(self.output)[-3000:]}")

    @property
    def output(self) -> str:
        return self.received.decode(errors="replace").replace("\r\n", "\n")

    @property
    def frame(self) -> str:
        """The last whole frame on the terminal."""
        drawn = self.output.rpartition(END_OF_FRAME)[0]
        return without_escapes(drawn.rpartition(GO_HOME)[2])

    @property
    def last_words(self) -> str:
        """What was printed after the last frame was erased."""
        return self.output.rpartition(GO_HOME)[2]

    def resize(self, lines: int, columns: int) -> None:
        fcntl.ioctl(self.reader, termios.TIOCSWINSZ, struct.pack("4H", lines, columns, 0, 0))

    def receive(self) -> None:
        assert not self.has_ended, "the watch has ended"
        if not select.select([self.reader], [], [], 0.02)[0]:
            return
        try:
            more = os.read(self.reader, 1 << 16)
        except OSError:  # this is how a pseudo-terminal ends
            more = b""
        self.received += more
        self.has_ended = not more

    def wait_until(self, holds: Callable[[], object]) -> None:
        wait_until(holds, self.receive)

    def expect(self, pattern: str) -> None:
        """Wait until the pattern is in the frame on a terminal, or anywhere in a pipe."""
        self.wait_until(lambda: re.search(pattern, self.frame if self.draws else self.output))

    def exit_code(self) -> int:
        self.wait_until(lambda: self.has_ended)
        return self.process.wait()
