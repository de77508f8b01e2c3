"""Time the default screen on a Spark log in gzip, zstd and Spark's lz4.

The yardstick is the slower of decompressing the file alone and the screen on the plain log.
Spark's lz4 is lz4-java's LZ4Block stream, for which there is no command-line tool. Its stand-in is
`lz4 -dc` on the same text in an LZ4 frame, which likewise has independent blocks of 32 KiB and an
XXH32 checksum of every decoded byte.

A log from --log that is already in one of these codecs is measured as it is for that codec.
"""

import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import lz4_java
from inputs import megabytes, script, standard_input
from scorecard import Scorecard
from settings import Settings
from timing import time_in_turn

MOST_SLOWDOWN = 1.3
TO_DEV_NULL = ["sh", "-c", 'exec "$@" >/dev/null', "sh"]


@dataclass
class Codec:
    signature: bytes
    filter: list[str]  # compresses standard input, and decompresses it with -d


CODECS = {
    "gzip": Codec(b"\x1f\x8b", ["gzip"]),
    "zstd": Codec(b"\x28\xb5\x2f\xfd", ["zstd", "-q"]),
    "lz4": Codec(lz4_java.SIGNATURE, script("lz4_java")),
}
LZ4_FRAME = ["lz4", "-q", "-c", f"-B{lz4_java.BLOCK_BYTES}"]


def filtered(source: Path, command: list[str], target: Path) -> Path:
    """Pass the source through the command, unless an earlier run finished that."""
    if not target.exists():
        part = target.with_name(f"{target.name}.part")
        with source.open("rb") as text, part.open("wb") as out:
            subprocess.run(command, stdin=text, stdout=out, check=True)
        part.rename(target)
    return target


def forms_of(log: Path, folder: Path) -> dict[str, Path]:
    """Return the log plain, in each codec and as an LZ4 frame. New files go into the folder."""
    with log.open("rb") as file:
        start = file.read(16)
    forms = {"plain": log}
    for name, codec in CODECS.items():
        if start.startswith(codec.signature):
            forms = {name: log, "plain": filtered(log, [*codec.filter, "-d"], folder / "plain")}
    filters = {name: codec.filter for name, codec in CODECS.items()} | {"frame": LZ4_FRAME}
    for name, command in filters.items():
        if name not in forms:
            forms[name] = filtered(forms["plain"], command, folder / f"{log.name}.{name}")
    return forms


def compare(log: Path, folder: Path, settings: Settings, card: Scorecard) -> None:
    forms = forms_of(log, folder)
    commands = {"plain": [settings.analyzer, str(forms["plain"])]}
    for name in CODECS:
        commands[name] = [settings.analyzer, str(forms[name])]
        decodable = forms["frame" if name == "lz4" else name]
        commands[f"{name} -dc"] = [*TO_DEV_NULL, name, "-dc", str(decodable)]
    timings = time_in_turn(commands, settings.rounds)

    def screen(form: str) -> str:
        return timings[form].stdout.partition("\n")[2]  # the first line names the file

    sizes = [f"{megabytes(forms[name]):.1f} MB {name}" for name in ("plain", *CODECS)]
    card.begin(f"compressed {log.name}", ", ".join(sizes))
    card.show_timings(timings)
    for name in CODECS:
        slower = max(timings["plain"].seconds, timings[f"{name} -dc"].seconds)
        card.at_most(f"{name}/slower", timings[name].seconds / slower, MOST_SLOWDOWN)
        card.require(f"{name} same output", screen(name) == screen("plain"))


def run(settings: Settings, card: Scorecard) -> None:
    if "spark" in settings.formats:
        compare(standard_input("spark", settings), settings.cache, settings, card)
    for log in settings.logs:
        # These files are not cached: the log may change, and its content is the user's.
        with tempfile.TemporaryDirectory(dir=settings.cache) as scratch:
            compare(log, Path(scratch), settings, card)
