#!/usr/bin/env python3
"""Write the log directory of a synthetic DUCC job of any size.

usage: grow_ducc.py --events N [--nodes N] [--seed S] [--layout map|array|lines] OUT

N work items are pulled by the threads of up to 64 nodes by default, and one in 500 fails. The
layouts are those of DUCC 1.0 (map, the default), 1.1 (array) and 2.0 and later (lines). No .dwj
is written.
"""

from __future__ import annotations

import argparse
import gzip
import heapq
import io
import json
import random
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, TextIO, cast

SUBMITTED_MS = 1_400_000_000_000
THREADS_PER_NODE = 8
FAILURE_RATE = 0.002
SHARES = {
    "Tokenizer": 0.04,
    "Sentence Detector": 0.02,
    "POS Tagger": 0.14,
    "Parser, deep": 0.51,
    "Named Entity Finder": 0.20,
    "CAS Consumer": 0.07,
}


@dataclass
class Totals:
    """Processing time of the items that ended well."""

    count: int = 0
    total: int = 0
    least: int = 0
    most: int = 0

    def add(self, millis: int) -> None:
        self.least = min(self.least, millis) if self.count else millis
        self.most = max(self.most, millis)
        self.total += millis
        self.count += 1


def address_of(node: int) -> str:
    """Return an address from the ranges that are reserved for documentation."""
    return f"192.0.2.{11 + node}" if node < 240 else f"2001:db8::{node:x}"


def records(count: int, most_nodes: int, seed: int, modern: bool, totals: Totals) -> Iterator[str]:
    rng = random.Random(seed)
    nodes = max(2, min(most_nodes, count // 100))
    pids = [rng.randrange(2000, 32768) for _ in range(nodes)]
    free = sorted(
        (SUBMITTED_MS + rng.randrange(15_000, 25_000), slot)
        for slot in range(nodes * THREADS_PER_NODE)
    )
    for seq in range(1, count + 1):
        start, slot = free[0]
        node, thread = divmod(slot, THREADS_PER_NODE)
        operating = start + 8 + rng.getrandbits(7)
        finish = operating + 1 + int(rng.lognormvariate(9.0, 0.35))
        heapq.heapreplace(free, (finish + 2 + rng.getrandbits(4), slot))
        failed = rng.random() < FAILURE_RATE
        if not failed:
            totals.add(finish - operating)
        tid = f'"tid":"{20 + thread}",' if modern else ""
        investment = f',"millisAtInvestment":{operating}' if modern else ""
        yield (
            f'{{"seqNo":"{seq}",'
            f'"wiId":"/srv/demo/corpus/{seq % 97:02d}/{rng.getrandbits(32):08x}.txt",'
            f'"node":"{address_of(node)}","pid":"{pids[node]}",{tid}'
            f'"state":"{"error" if failed else "ended"}","millisAtStart":{start},'
            f'"millisAtQueued":{start + 1 + rng.getrandbits(2)},"millisAtOperating":{operating},'
            f'"millisAtFinish":{finish}{investment}}}'
        )


def open_gzip(path: Path) -> TextIO:
    file = gzip.GzipFile(path, "wb", compresslevel=4, mtime=0)
    return io.TextIOWrapper(cast(BinaryIO, file), encoding="utf-8")


def write_work_items(folder: Path, layout: str, items: Iterator[str]) -> None:
    if layout == "lines":
        with open(folder / "work-item-state.json", "w", encoding="utf-8") as lines:
            lines.writelines(f"{item}\n" for item in items)
        (folder / "work-item-state.active.json").write_text("")
        return
    keyed = layout == "map"
    name = "work-item-status.json.gz" if keyed else "work-item-state.json.gz"
    with open_gzip(folder / name) as out:
        out.write("{" if keyed else "[")
        for seq, item in enumerate(items, 1):
            key = f'"{seq}":' if keyed else "\n  "
            out.write(f"{',' if seq > 1 else ''}{key}{item}")
        out.write("}" if keyed else "\n]")


def write_summary(folder: Path, totals: Totals) -> None:
    annotators = {
        f"/Text Pipeline/{name}": {
            "name": name,
            "uniqueName": f"/Text Pipeline/{name}",
            "analysisTime": {"value": int(totals.total * share)},
            "numProcessed": {"value": totals.count},
            "analysisTimeMin": {"value": int(totals.least * share)},
            "analysisTimeMax": {"value": int(totals.most * share)},
        }
        for name, share in sorted(SHARES.items())
    }
    with open_gzip(folder / "job-performance-summary.json.gz") as out:
        json.dump({"map": annotators, "casCount": totals.count}, out, separators=(",", ":"))


def main() -> None:
    parser = argparse.ArgumentParser(usage=(__doc__ or "").split("usage: ")[1])
    parser.add_argument("--events", type=int, required=True)
    parser.add_argument("--nodes", type=int, default=64)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--layout", choices=["map", "array", "lines"], default="map")
    parser.add_argument("out", type=Path)
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    totals = Totals()
    items = records(options.events, options.nodes, options.seed, options.layout == "lines", totals)
    write_work_items(options.out, options.layout, items)
    write_summary(options.out, totals)


if __name__ == "__main__":
    main()
