#!/usr/bin/env python3
"""Write a synthetic fleet: N small runs of the five formats in turn, a hundred to a folder.

The runs are copies of a few that the other generators write, each under an id of its own. One in
a hundred is damaged: its largest file is cut in half or, every other time, cut to a few bytes.
"""

import argparse
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from inputs import script

# The options of each format's generator, and the ending of a run's name.
FORMATS = {
    "spark": (["--events", "100", "--executors", "8"], ""),
    "bigslice": (["--events", "500"], ".json"),
    "ducc": (["--events", "500", "--layout", "lines"], ""),
    "hccl": (["--events", "100", "--ranks", "8", "--layers", "2"], ""),
    "toil": (["--events", "40"], ""),
}
ORIGINALS = 4
RUNS_IN_A_FOLDER = 100
STUMP_BYTES = 12


def original(name: str, number: int, seed: int, folder: Path) -> Path:
    path = folder / f"{name}-{number}"
    if not path.exists():
        options = FORMATS[name][0]
        if name == "hccl":
            options = [*options, "--layout", ["merged", "ranks"][number % 2]]
        command = script(f"grow_{name}", *options, "--seed", seed + number, path)
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return path


def give_own_id(name: str, run: Path, number: int) -> None:
    """Change the id in a copied run, because a fleet counts the copies of one run only once."""
    if name == "spark":
        run.write_bytes(run.read_bytes().replace(b'"App ID":"', b'"App ID":"%d-' % number, 1))
    if name == "toil":
        config = run / "files/shared/config.pickle"
        config.write_bytes(re.sub(rb"[0-9a-f]{32}", b"%032x" % number, config.read_bytes()))


def damage(run: Path, to_a_stump: bool) -> None:
    files = sorted(each for each in run.rglob("*") if each.is_file()) if run.is_dir() else [run]
    largest = max(files, key=lambda each: each.stat().st_size)
    os.truncate(largest, STUMP_BYTES if to_a_stump else largest.stat().st_size // 2)


def grow(out: Path, runs: int, seed: int, is_flat: bool) -> None:
    with tempfile.TemporaryDirectory() as originals:
        for number in range(runs):
            day, place = divmod(number, RUNS_IN_A_FOLDER)
            turn, kind = divmod(number, len(FORMATS))
            name = list(FORMATS)[kind]
            source = original(name, turn % ORIGINALS, seed, Path(originals))
            folder = out if is_flat else out / f"day-{day}"
            run = folder / f"{name}-{number}{FORMATS[name][1]}"
            run.parent.mkdir(parents=True, exist_ok=True)
            if source.is_dir():
                shutil.copytree(source, run)
            else:
                shutil.copyfile(source, run)
            give_own_id(name, run, number)
            if place == day % len(FORMATS):
                damage(run, to_a_stump=day % 2 == 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, required=True, metavar="N")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--flat", action="store_true", help="put all the runs in one folder")
    parser.add_argument("out", type=Path, metavar="OUT")
    options = parser.parse_args()
    if options.out.exists() and any(options.out.iterdir()):
        parser.error(f"{options.out} is not empty")
    grow(options.out, options.runs, options.seed, options.flat)


if __name__ == "__main__":
    main()
