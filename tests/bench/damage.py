"""Time the default screen on files that begin well and are then damaged throughout.

The unit is the floor: the time that Boost.JSON takes to parse as many bytes of a sound trace.
"""

import random
import tempfile
from pathlib import Path

from answers import overview
from inputs import floor_program, grown, standard_input
from scorecard import Scorecard
from settings import ROOT, Settings
from timing import time_in_turn

DAMAGED_BYTES = 4_000_000
SOUND_BYTES = 60_000
MOST_FLOORS = 100  # about 0.1 s for each MB

# The file that is damaged: within a generated input, or among the samples.
GENERATED = {"spark": "", "bigslice": "", "ducc": "work-item-state.json"}
SAMPLES = {
    "chrome": "primes.json",
    "nextflow": "trace.txt",
    "otel": "traces.jsonl",
    "parallel": "job.log",
    "slurm": "sacct.txt",
}


def with_flipped_bytes(sound: bytes, rng: random.Random) -> bytes:
    """Replace one byte in each forty with one that means something to a parser."""
    damaged = bytearray(sound)
    for start in range(0, len(damaged) - 40, 40):
        damaged[start + rng.randrange(40)] = rng.choice(b'{}[]":x\\\n\xff')
    return bytes(damaged)


def damaged_files(sound: bytes, size: int, rng: random.Random) -> dict[str, bytes]:
    def repeated(text: bytes) -> bytes:
        return (text * (size // len(text) + 1))[:size]

    start = sound[: min(SOUND_BYTES, len(sound) * 2 // 3)]
    start = start[: start.rfind(b"\n") + 1] or start
    rests = {
        "flipped bytes": with_flipped_bytes(repeated(sound[len(start) :]), rng),
        "random bytes": rng.randbytes(size),
        "broken objects": repeated(b",{x"),
        "broken lines": repeated(b"{x\n"),
    }
    return {kind: start + rest for kind, rest in rests.items()}


def measure(name: str, sound: Path, settings: Settings, card: Scorecard) -> None:
    size = settings.scaled(DAMAGED_BYTES)
    trace = standard_input("bigslice", settings)
    with sound.open("rb") as file, tempfile.TemporaryDirectory(dir=settings.cache) as folder:
        commands = {}
        for kind, data in damaged_files(
            file.read(size), size, random.Random(settings.seed)
        ).items():
            path = Path(folder, kind, sound.name)
            path.parent.mkdir()
            path.write_bytes(data)
            commands[kind] = [settings.analyzer, str(path)]
        floor = {"floor": [str(floor_program(settings)), str(trace)]}
        timings = time_in_turn(commands | floor, settings.rounds)
        tasks = [int(overview(Path(each[1]), settings)["tasks"]) for each in commands.values()]
    floor_seconds = timings.pop("floor").seconds * size / trace.stat().st_size
    card.begin(f"damaged {name}", f"in floors of {floor_seconds * 1000:.1f} ms")
    for kind, timing in timings.items():
        card.at_most(kind, timing.seconds / floor_seconds, MOST_FLOORS)
    card.require("gives tasks", min(tasks) > 0)


def run(settings: Settings, card: Scorecard) -> None:
    for name in filter(settings.includes, GENERATED):
        measure(name, grown(name, 20_000, settings) / GENERATED[name], settings, card)
    for name in filter(settings.includes, SAMPLES):
        measure(name, ROOT / "plugins" / name / "sample" / SAMPLES[name], settings, card)
