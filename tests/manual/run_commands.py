"""Runs the commands of the manual's pages, and compares their output with what the pages show.

Each page gets a new folder, which stand_ins.sh fills. Its blocks are then taken in order:

- A `console` block has `$ command` lines, each followed by what it prints, errors included. A line
  `...` stands for any number of lines. An exit code other than 0 is shown as `[exit code N]`.
- An `sh` block must succeed without a warning, unless `<!-- not run -->` stands above it.
- A block below `<!-- file: PATH -->` is saved as that file.
"""

import argparse
import difflib
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from pages import SOURCE, Block, all_pages, blocks_of, check_or_update

LEFT_OUT = "..."
# A command goes on to the next line after a backslash, or within single quotes.
COMMAND = re.compile(r"^\$ ((?:[^'\\\n]|\\.|'[^']*')*)\n", re.M | re.S)
TIMEOUT_SECONDS = 600


class Terminal:
    """Runs commands in one folder, with the built program on the PATH."""

    def __init__(self, build: Path, folder: Path) -> None:
        self.folder = folder
        unset = {"ANALYZER_PLUGIN_PATH", "DUCC_HOME", "NO_COLOR"}
        self.environment = {
            **{name: value for name, value in os.environ.items() if name not in unset},
            "BUILD": str(build),
            "COLUMNS": "80",
            "LC_ALL": "C.UTF-8",
            "PATH": f"{build / 'bin'}:{os.environ['PATH']}",
            "PYTHONPATH": str(build / "lib/python3/dist-packages"),
            "SOURCE": str(SOURCE),
            "XDG_DATA_HOME": str(folder / ".data"),
        }

    def run(self, script: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            ["bash", "-e", "-o", "pipefail", "-c", script],
            cwd=self.folder,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            timeout=TIMEOUT_SECONDS,
        )

    def run_cleanly(self, script: str) -> None:
        done = self.run(script)
        if done.returncode != 0 or "analyzer: warning" in done.stdout:
            sys.exit(f"These commands failed or gave a warning:\n{script}\n{done.stdout}")


def most_similar(line: str, lines: list[str], first: int) -> int:
    """Returns the index, from `first` on, of the one of `lines` that most resembles `line`."""
    return max(
        range(min(first, len(lines) - 1), len(lines)),
        key=lambda index: difflib.SequenceMatcher(None, line, lines[index]).ratio(),
    )


def excerpt(output: str, shown: str) -> str:
    """Returns the parts of the real output that correspond to the parts that the page shows."""
    parts = [part.splitlines() for part in re.split(rf"(?m)^{re.escape(LEFT_OUT)}\n", shown)]
    lines = output.splitlines()
    if len(parts) == 1 or not lines:
        return output
    kept: list[str] = []
    end = 0
    for index, part in enumerate(parts):
        if index > 0:
            kept.append(LEFT_OUT)
        if part:
            start = most_similar(part[0], lines, end) if index > 0 else 0
            is_last = index == len(parts) - 1
            end = len(lines) if is_last else most_similar(part[-1], lines, start) + 1
            kept += lines[start:end]
    return "".join(line + "\n" for line in kept)


def replay(block: Block, terminal: Terminal) -> str:
    """Returns the text of a `console` block, with the real output below each command."""
    before, *commands_and_outputs = COMMAND.split(block.text)
    if before or not commands_and_outputs:
        sys.exit(f"A console block must begin with `$ command`:\n{block.text}")
    text = ""
    for command, shown in zip(commands_and_outputs[::2], commands_and_outputs[1::2]):
        done = terminal.run(command)
        # The exit code stays outside the excerpt, so that `...` cannot hide a failure.
        ending = f"[exit code {done.returncode}]\n" if done.returncode else ""
        shown = re.sub(r"(?m)^\[exit code \d+\]\n", "", shown)
        text += f"$ {command}\n{excerpt(done.stdout, shown)}{ending}"
    return text


def with_real_output(page: str, terminal: Terminal) -> str:
    replacements = []
    for block in blocks_of(page):
        if block.note.startswith("file: "):
            path = terminal.folder / block.note.removeprefix("file: ")
            path.parent.mkdir(exist_ok=True)
            path.write_text(block.text, encoding="utf-8")
        elif block.language == "console":
            replacements.append((block, replay(block, terminal)))
        elif block.language == "sh" and block.note != "not run":
            terminal.run_cleanly(block.text)
    for block, text in reversed(replacements):
        page = page[: block.offset] + text + page[block.offset + len(block.text) :]
    return page


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=SOURCE / "build", help="the build folder")
    parser.add_argument("--update", action="store_true", help="rewrite the output in the pages")
    parser.add_argument("pages", nargs="*", type=Path, help="by default, all")
    arguments = parser.parse_args()

    failed = False
    for path in arguments.pages or all_pages():
        page = path.read_text(encoding="utf-8")
        with tempfile.TemporaryDirectory(prefix="analyzer-manual-") as folder:
            terminal = Terminal(arguments.build.resolve(), Path(folder))
            terminal.run_cleanly('bash "$SOURCE/tests/manual/stand_ins.sh"')
            real = with_real_output(page, terminal)
        failed |= not check_or_update(path, real, arguments.update)
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
