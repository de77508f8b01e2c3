#!/usr/bin/env python3
"""Write a synthetic Spark event log that repeats the work of a real one, with new ids and times.

Each log in docs/examples shows one finding, so its repeats give that rule many cases to judge.
"""

import argparse
import re
import subprocess
from pathlib import Path

# These events set up the application, so they are not repeated.
SETTING_UP = re.compile(
    r'\{"Event":"SparkListener(LogStart|ResourceProfile|ExecutorAdded|BlockManagerAdded'
    r"|EnvironmentUpdate|ApplicationStart)"
)
APPLICATION_END = '{"Event":"SparkListenerApplicationEnd"'
# An id follows its key. The driver's updates are pairs of an accumulator's id and a value.
ID = re.compile(
    r'("(?:Stage ID|Job ID|Task ID|RDD ID|ID|accumulatorId|executionId|rootExecutionId|batchId)":'
    r'|"(?:spark\.sql\.execution\.(?:root\.)?id|streaming\.sql\.batchId)":"|\[\[|\],\[)(\d+)'
)
ID_LIST = re.compile(r'("(?:Stage|Parent) IDs":\[)([\d,]+)')
EPOCH_MS = re.compile(r'((?:[Tt]ime|Timestamp)":)(\d{13})\b')
IDS_IN_A_COPY = 100_000


def shifted(text: str, ids: int, ms: int) -> str:
    def added(numbers: str, amount: int) -> str:
        return ",".join(str(int(each) + amount) for each in numbers.split(","))

    for pattern, amount in [(ID, ids), (ID_LIST, ids), (EPOCH_MS, ms)]:
        pieces = pattern.split(text)
        pieces[2::3] = (added(numbers, amount) for numbers in pieces[2::3])
        text = "".join(pieces)
    return text


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("log", type=Path, help="a finished log, compressed with zstd")
    parser.add_argument("copies", type=int)
    parser.add_argument("--seed", type=int, default=1, help="ignored, as nothing is random")
    parser.add_argument("out", type=Path, metavar="OUT")
    options = parser.parse_args()
    log = subprocess.check_output(["zstd", "-dc", options.log], encoding="utf-8")
    *lines, end = log[: log.index("\n", log.index(APPLICATION_END)) + 1].splitlines(keepends=True)
    work = "".join(line for line in lines if not SETTING_UP.match(line))
    times_ms = [int(ms) for _, ms in EPOCH_MS.findall(work + end)]
    length_ms = max(times_ms) - min(times_ms)
    with options.out.open("w", encoding="utf-8") as out:
        out.writelines(filter(SETTING_UP.match, lines))
        for copy in range(options.copies):
            out.write(shifted(work, copy * IDS_IN_A_COPY, copy * length_ms))
        out.write(shifted(end, 0, (options.copies - 1) * length_ms))


if __name__ == "__main__":
    main()
