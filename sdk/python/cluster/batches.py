"""Carries lines from the tasks of one round to those of the next, by way of the driver.

The driver keeps the lines, because Spark could otherwise list a live folder again and get others.
It keeps them compressed, so that a million need only some tens of megabytes.
"""

import collections
import math
import zlib
from collections.abc import Iterable, Iterator
from typing import NamedTuple

MAX_LINES = 500


class Label(NamedTuple):
    """What the driver needs to know about a line."""

    type: str
    group: str = ""  # if this is set, one task must get all the lines that have it
    plugin_with_logs: str = ""  # the plugin of which the line shows that it has found a log


class Batch(NamedTuple):
    label: Label
    size: int
    packed: bytes


def pack(lines: list[bytes]) -> bytes:
    return zlib.compress(b"".join(lines), 1)


def unpack(packed: bytes) -> list[bytes]:
    return zlib.decompress(packed).splitlines(keepends=True)


def batches_of(labelled: Iterable[tuple[Label, bytes]]) -> Iterator[Batch]:
    waiting: dict[Label, list[bytes]] = collections.defaultdict(list)
    for label, line in labelled:
        waiting[label].append(line)
        if len(waiting[label]) == MAX_LINES:
            yield Batch(label, MAX_LINES, pack(waiting.pop(label)))
    for label, lines in waiting.items():
        yield Batch(label, len(lines), pack(lines))


def pieces_of(batches: list[Batch]) -> Iterator[list[bytes]]:
    """Yield the lines that must stay together, the largest group first since it takes longest."""
    groups: dict[str, list[Batch]] = collections.defaultdict(list)
    for batch in batches:
        groups[batch.label.group].append(batch)
    loose = groups.pop("", [])
    for group in sorted(groups.values(), key=lambda group: -sum(each.size for each in group)):
        yield [line for batch in group for line in unpack(batch.packed)]
    for batch in loose:
        yield from ([line] for line in unpack(batch.packed))


def shares_of(batches: list[Batch], wanted_tasks: int) -> Iterator[bytes]:
    """Yield the packed lines of each task. There are more tasks if there are very many lines."""
    size = min(MAX_LINES, math.ceil(sum(each.size for each in batches) / wanted_tasks))
    share: list[bytes] = []
    for piece in pieces_of(batches):
        share += piece
        if len(share) >= size:
            yield pack(share)
            share = []
    if share:
        yield pack(share)
