#!/usr/bin/env python3
"""Write a synthetic bigslice trace with any number of ops and machines, which take turns."""

import argparse
import random
from collections.abc import Iterator

from grow_bigslice import machine_name, span, write_trace

SHARDS = 4
OPS_PER_INVOCATION = 10


def trace_events(ops: int, machines: int, rng: random.Random) -> Iterator[str]:
    yield from map(machine_name, range(1, machines + 1))
    free_at = [machines * 100] * machines
    for op in range(ops):
        invocation, step = divmod(op, OPS_PER_INVOCATION)
        if step == 0:
            call = '"args":[],"location":"example.com/pipeline/main.go:40"'
            yield span(1, 2, invocation * 10, 5, str(invocation + 1), "invocation", call)
        for shard in range(SHARDS):
            machine = (op * SHARDS + shard) % machines
            dur = rng.randrange(1000, 1_000_000)
            name = f"inv{invocation + 1}_map{step}@{SHARDS}:{shard}"
            args = f'"readDuration":{dur // 4},"writeDuration":{dur // 8}'
            yield span(machine + 1, 1, free_at[machine], dur, name, "task", args)
            free_at[machine] += dur


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ops", type=int, required=True)
    parser.add_argument("--machines", type=int, required=True)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("out", metavar="OUT")
    options = parser.parse_args()
    events = trace_events(options.ops, options.machines, random.Random(options.seed))
    write_trace(options.out, events)


if __name__ == "__main__":
    main()
