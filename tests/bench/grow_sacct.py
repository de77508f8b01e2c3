"""Write a synthetic dump of `sacct -P`, with the fields that the manual recommends."""

import argparse
import random
import time
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path

HEADING = (
    "JobID|JobName|Comment|State|Submit|Eligible|Start|Elapsed|Timelimit|TotalCPU|AllocCPUS|NNodes|"
    "NTasks|NodeList|ReqMem|AllocTRES|MaxRSS\n"
)
FIRST_SUBMIT = 1_767_225_600
STATES = ["COMPLETED"] * 46 + ["FAILED", "TIMEOUT", "OUT_OF_MEMORY", "CANCELLED by 1003"]


def date(seconds: int) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(seconds))


def clock(seconds: int) -> str:
    days = f"{seconds // 86400}-" if seconds >= 86400 else ""
    return days + time.strftime("%H:%M:%S", time.gmtime(seconds))


def rows(rng: random.Random, has_steps: bool, names: int) -> Iterator[str]:
    for number in count():
        job = f"{4_000_000 + number // 50}_{number % 50}"
        name = number // 50 * 7 % names
        cores, gib = 1 << name % 5, 4 << name % 4
        submit = FIRST_SUBMIT + number // 50 * 120
        start = date(submit + rng.randrange(3600))
        elapsed = int((60 + name * 37 % 1200) * rng.uniform(0.8, 1.2))
        cpu = clock(int(elapsed * cores * rng.uniform(0.1, 0.9)))
        state, node = rng.choice(STATES), f"node{rng.randrange(200):03}"
        tres = f"billing={cores},cpu={cores},mem={gib}G,node=1"
        yield (
            f"{job}|job{name}||{state}|{date(submit)}|{date(submit)}|{start}|{clock(elapsed)}|"
            f"04:00:00|{cpu}|{cores}|1||{node}|{gib}G|{tres}|\n"
        )
        for step, rss in [("batch", rng.randrange(1, 3 << 20)), ("extern", 900)][: 2 * has_steps]:
            yield (
                f"{job}.{step}|{step}||{state}|{start}|{start}|{start}|{clock(elapsed)}||{cpu}|"
                f"{cores}|1|1|{node}||{tres}|{rss}K\n"
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, required=True)
    parser.add_argument("--names", type=int, default=500, help="how many job names there are")
    parser.add_argument("--no-steps", action="store_true", help="as with sacct -X")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("output", type=Path)
    options = parser.parse_args()
    with options.output.open("w", encoding="utf-8") as out:
        out.write(HEADING)
        all_rows = rows(random.Random(options.seed), not options.no_steps, options.names)
        out.writelines(islice(all_rows, options.rows))


if __name__ == "__main__":
    main()
