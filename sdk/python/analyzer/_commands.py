"""One function for each of the program's commands."""

from __future__ import annotations

import contextlib
import functools
import os
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import IO, Any, Protocol, TypeVar, Union

from ._program import flags_of, run_program
from ._report import Report
from ._results import Result, Run, Tuning
from ._spark import event_log_of, is_session
from ._stream import Answer, read_answer

T = TypeVar("T")


class SparkSession(Protocol):
    @property
    def sparkContext(self) -> Any: ...


Log = Union[str, "os.PathLike[str]", SparkSession]


# The program would take an input of such a name for a command, or for standard input.
RESERVED_NAMES = "- compare find fleet help map merge plugins query tune".split()


@contextlib.contextmanager
def scratch_folder() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="analyzer-") as folder:
        yield Path(folder)


def path_of(source: Any, temporary_path: Path) -> str:
    """Return the path by which the program reads the source. It may be `temporary_path`."""
    if isinstance(source, Run):
        temporary_path.write_text(source.to_json(), encoding="utf-8")
        return str(temporary_path)
    if is_session(source):
        return event_log_of(source, temporary_path)
    path = os.path.expanduser(os.fsdecode(source))
    return f"./{path}" if path in RESERVED_NAMES else path


@contextlib.contextmanager
def paths_of(sources: Iterable[Log | Run]) -> Iterator[list[str]]:
    with scratch_folder() as scratch:
        yield [path_of(each, scratch / str(index)) for index, each in enumerate(sources)]


def ask(
    command: list[str],
    operands: list[str],
    options: Mapping[str, object],
    wrap: Callable[[Answer], T],
    folder: Path | None = None,
) -> T:
    def read(stream: IO[bytes]) -> T | None:
        answer = read_answer(stream)
        return wrap(answer) if answer.documents or answer.reports else None

    arguments = [*command, "--format=python", *flags_of(options), "--", *operands]
    return run_program(arguments, read, folder)


def options_for(sources: Iterable[object], options: Mapping[str, object]) -> dict[str, object]:
    return {"so_far": any(map(is_session, sources)), **options}


def refuse_runs(sources: Iterable[object], function: str) -> None:
    if any(isinstance(each, Run) for each in sources):
        raise TypeError(f"{function}() reads logs: give it paths or a SparkSession, not a Run")


def load(*logs: Log, **options: object) -> Run:
    """Analyse one run: a log, a saved result, or the log so far of a SparkSession.

    Several paths may be the parts of one run, such as a Nextflow trace and Slurm's accounting.
    """
    refuse_runs(logs, "load")
    return load_from(Path.cwd(), logs, **options_for(logs, options))


def load_from(folder: Path, logs: Iterable[Log], /, **options: object) -> Run:
    # The run may need its logs again, when the working folder is another.
    load_again = functools.partial(load_from, folder, logs, **options)
    with paths_of(logs) as paths:
        return ask([], paths, options, lambda answer: Run(answer, load_again), folder)


def compare(base: Log | Run, new: Log | Run, **options: object) -> Result:
    """Show what changed between two runs. With `fail_on="10%"`, a slowdown raises GateFailed."""
    with scratch_folder() as scratch:
        paths = [path_of(base, scratch / "base"), path_of(new, scratch / "new")]
        if isinstance(base, Run) and isinstance(new, Run):
            # The comparison shows its inputs' paths, and temporary ones would tell nothing.
            return ask(["compare"], ["base", "new"], options, Result, scratch)
        return ask(["compare"], paths, options_for([base, new], options), Result)


def tune(*runs: Log | Run, **options: object) -> Tuning:
    """Return better settings for a job, from one or several of its runs."""
    with paths_of(runs) as paths:
        return ask(["tune"], paths, options_for(runs, options), Tuning)


def query(sql: str, *logs: Log, **options: object) -> Report:
    """Answer one SQL statement about the runs. `analyzer help tables` lists the tables."""
    refuse_runs(logs, "query")
    with paths_of(logs) as paths:
        options = options_for(logs, options)
        return ask(["query"], [sql, *paths], options, lambda answer: answer.reports["query"])


def fleet(*folders: str | os.PathLike[str], **options: object) -> Result:
    """Rank all the runs under some folders. `analyzer help fleet` lists the reports."""
    refuse_runs(folders, "fleet")
    with paths_of(folders) as paths:
        return ask(["fleet"], paths, options, Result)
