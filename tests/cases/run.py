"""Runs the commands in the .case files and compares their output with what the files expect.

README.md in this folder describes the format.
"""

import argparse
import difflib
import os
import re
import signal
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

CASES = Path(__file__).resolve().parent
SOURCE = CASES.parent.parent
# The answers in this folder did not come from analyzer, so --update never rewrites them.
REFERENCE = CASES / "reference"
INDENT = "  "
TIMEOUT_SECONDS = 600
PRELUDE = """set -o pipefail
columns() { python3 -S "$SOURCE/tests/cases/columns.py" "$@"; }
"""

# These paths are relative to a case's working folder, so they print the same on every machine.
SAMPLES = {
    "BIGSLICE": "../plugins/bigslice/sample/trace.json",
    "DUCC": "../plugins/ducc/sample",
    "CROMWELL": "../plugins/cromwell/sample/metadata.json",
    "NEXTFLOW": "../plugins/nextflow/sample/trace.txt",
    "OTEL": "../plugins/otel/sample/traces.jsonl",
    "PARALLEL": "../plugins/parallel/sample/job.log",
    "SLURM": "../plugins/slurm/sample/sacct.txt",
    "SNAKEMAKE": "../plugins/snakemake/sample/benchmarks",
    "HCCL": "../plugins/hccl/sample/profile.tar.zst",
    "SPARK": "../plugins/spark/sample/local-1798192760220.zstd",
    "TOIL": "../plugins/toil/sample/jobstore",
}


@dataclass
class Command:
    script: str
    # The range of lines in the file that holds the command's expected output.
    start: int
    end: int


@dataclass
class CaseFile:
    path: Path
    lines: list[str]
    setup: list[Command] = field(default_factory=list)
    cases: list[list[Command]] = field(default_factory=list)


def parse(path: Path) -> CaseFile:
    file = CaseFile(path, path.read_text(encoding="utf-8").removesuffix("\n").split("\n"))
    commands = file.setup
    command = None
    for index, line in enumerate(file.lines):
        text = line.removeprefix(INDENT)
        if not line.strip():
            continue
        if not line.startswith(INDENT):
            command = None
            if line.startswith("## "):
                commands = []
                file.cases.append(commands)
        elif text.startswith("$ "):
            command = Command(text[2:], index + 1, index + 1)
            commands.append(command)
        elif command is None:
            sys.exit(f"{path}:{index + 1}: an indented line must follow a `$ command`")
        elif index == command.start and (text == ">" or text.startswith("> ")):
            command.script += "\n" + text[2:]
            command.start = command.end = index + 1
        else:
            command.end = index + 1
    if not file.cases or not all(file.cases):
        sys.exit(f"{path}: a file needs a `## heading`, and each heading needs a `$ command`")
    return file


def escape(line: str) -> str:
    """Spells out bytes that cannot be shown, and a start that would be read as case syntax."""
    escaped, count = re.subn(
        r"[\x00-\x08\x0a-\x1f\x7f\udc80-\udcff]|^[$>!](?= |$)|^\[(?=\d+\]$)",
        lambda match: f"\\x{ord(match[0]) & 0xFF:02x}",
        line,
    )
    return escaped + " (esc)" if count else line


def transcribe(output: bytes, prefix: str, paths: dict[str, Path]) -> list[str]:
    """Returns the lines that stand for one output stream in a case file."""
    text = output.decode("utf-8", "surrogateescape").replace("\r\n", "\n")
    for name, path in paths.items():
        text = re.sub(rf"(?<![\w.]){re.escape(str(path))}(?![\w-])", f"${name}", text)
    *whole, rest = text.split("\n")
    lines = [prefix + escape(line) for line in whole]
    if rest:
        lines.append(prefix + escape(rest) + " (no-eol)")
    # Mark the white space that an editor might strip, or that parse() would take for layout.
    for index, line in enumerate(lines):
        if line != line.rstrip() or (not line and index == len(lines) - 1):
            lines[index] += "(eol)"
    return [line and INDENT + line for line in lines]


def environment(build: Path, scratch: Path, case_folder: Path) -> dict[str, str]:
    unset = {"ANALYZER_PLUGIN_PATH", "COLUMNS", "DUCC_HOME", "NO_COLOR"}
    return {
        **{name: value for name, value in os.environ.items() if name not in unset},
        **SAMPLES,
        "HERE": str(case_folder),
        "LC_ALL": "C.UTF-8",
        "PATH": f"{build / 'bin'}:{os.environ['PATH']}",
        "PLUGINS": str(build / "tests/plugins"),
        "SOURCE": str(SOURCE),
        "TERM": "xterm",
        "XDG_DATA_HOME": str(scratch / "data"),
    }


def run_shell(script: Path, folder: Path, env: dict[str, str]) -> None:
    with subprocess.Popen(
        ["bash", script], cwd=folder, env=env, stdin=subprocess.DEVNULL, start_new_session=True
    ) as shell:
        try:
            shell.wait(TIMEOUT_SECONDS)
        except subprocess.TimeoutExpired:
            os.killpg(shell.pid, signal.SIGKILL)


def run_case(file: CaseFile, commands: list[Command], build: Path) -> list[list[str]]:
    """Runs the commands in one shell, in a new folder. Returns the output lines of each."""
    with tempfile.TemporaryDirectory(prefix="analyzer-case-") as name:
        scratch = Path(name).resolve()
        work, log = scratch / "work", scratch / "log"
        work.mkdir()
        log.mkdir()
        (scratch / "plugins").symlink_to(SOURCE / "plugins")
        script = PRELUDE
        for index, command in enumerate(commands):
            stem = f"'{log}'/{index}"
            script += f"{{ {command.script}\n}} >{stem}.out 2>{stem}.err; echo $? >{stem}.code\n"
        (log / "script").write_text(script, encoding="utf-8")
        run_shell(log / "script", work, environment(build, scratch, file.path.parent))

        # The build folder often lies inside the checkout, so it is replaced first.
        paths = {"SCRATCH": scratch, "PLUGINS": build / "tests/plugins", "BUILD": build}
        paths["SOURCE"] = SOURCE
        outputs = []
        for index, command in enumerate(commands):
            if not (log / f"{index}.code").exists():
                sys.exit(f"{file.path}:{command.start}: the shell ended or timed out here")
            code = int((log / f"{index}.code").read_text())
            outputs.append(
                transcribe((log / f"{index}.out").read_bytes(), "", paths)
                + transcribe((log / f"{index}.err").read_bytes(), "! ", paths)
                + ([f"{INDENT}[{code}]"] if code else [])
            )
        return outputs


def run_file(file: CaseFile, build: Path) -> list[str]:
    """Returns the file's lines, with the actual output in place of the expected output."""
    changes = {}
    for case in file.cases:
        commands = file.setup + case
        for command, output in zip(commands, run_case(file, commands, build)):
            if output != file.lines[command.start : command.end]:
                changes[command.start, command.end] = output
    lines = list(file.lines)
    for (start, end), output in sorted(changes.items(), reverse=True):
        lines[start:end] = output
    return lines


def name_of(path: Path) -> str:
    return str(path.relative_to(CASES).with_suffix(""))


def select(names: list[str]) -> list[Path]:
    """Returns the case files that the names stand for, or all of them if there are no names."""
    every = sorted(CASES.rglob("*.case"))
    selected = set()
    for name in names:
        found = [
            path
            for path in every
            if path == Path(name).resolve() or f"/{name.strip('/')}/" in f"/{name_of(path)}/"
        ]
        if not found:
            sys.exit(f"no case file or folder is named '{name}'")
        selected.update(found)
    return sorted(selected) or every


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=SOURCE / "build", help="the build folder")
    parser.add_argument("--update", action="store_true", help="rewrite the expected output")
    parser.add_argument("names", nargs="*", help="such as toil, plugins/toil or cli; default: all")
    arguments = parser.parse_args()
    build = arguments.build.resolve()
    if not (build / "bin/analyzer").exists():
        sys.exit(f"{build / 'bin/analyzer'} has not been built")

    files = [parse(path) for path in select(arguments.names)]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(lambda file: run_file(file, build), files))

    failed = False
    for file, actual in zip(files, results):
        if actual == file.lines:
            continue
        name = name_of(file.path)
        is_reference = file.path.is_relative_to(REFERENCE)
        if arguments.update and not is_reference:
            file.path.write_text("\n".join(actual) + "\n", encoding="utf-8")
            print(f"updated {name}")
            continue
        failed = True
        diff = difflib.unified_diff(file.lines, actual, str(file.path), "actual", n=6, lineterm="")
        print(*diff, sep="\n")
        if is_reference:
            print(f"{name} holds reference answers, which are never updated. Fix the program.")
        else:
            print(f"If the new output is right, run: ./dev update-cases {name}")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
