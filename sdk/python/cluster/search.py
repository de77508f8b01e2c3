"""Finds a fleet's units of work with many tasks, even if all the logs lie in one folder.

Each round of tasks probes one level of the folders. So one task lists a folder, and the next round
shares out its entries. A plugin's `locate` may join several claims into one run, such as the ranks
of a job. So a last round gives the claims that may belong together to one task.

Every task runs `analyzer fleet find -`, which core/fleet/search_round.hpp describes.
"""

import json
from collections.abc import Callable
from urllib.parse import quote

from batches import Batch, Label, batches_of

# Runs one round of tasks. It takes a description, the lines to share out, and lines for every task.
Round = Callable[[str, list[Batch], bytes], list[Batch]]
# The names of the files that part_of() in plugins/spark/log/layout.cpp may take for parts of a log.
SPARK_PARTS = ("events_", "eventlog-", "eventlog.")


def group_of(plugin: str, path: str, input_: str) -> str:
    """Return a key that is the same for all the claims that the plugin might join."""
    if plugin != "spark":
        return f"{plugin} {input_}"
    # A History Server's folder may hold millions of Spark's logs, which are too many for one task.
    # The plugin joins only the parts of a log that lie loose in one folder.
    folder, _, name = path.rpartition("/")
    return f"{plugin} {folder}" if f"{name}.".startswith(SPARK_PARTS) else ""


def label_of(line: bytes) -> Label:
    found = json.loads(line)
    kind, plugin = found["type"], found.get("plugin", "")
    group = group_of(plugin, found["path"], found["input"]) if kind == "claim" else ""
    is_log = kind in ("claim", "unit") and not found.get("exported_from")
    return Label(kind, group, plugin if is_log else "")


def line_of(**members: str) -> bytes:
    return json.dumps(members).encode() + b"\n"


def of_type(batches: list[Batch], *types: str) -> list[Batch]:
    return [each for each in batches if each.label.type in types]


def search(folders: list[str], run_round: Round) -> list[Batch]:
    """Return the lines that `analyzer fleet find` writes for these folders, in any order."""
    starts = (line_of(type="path", path=quote(each), input=quote(each)) for each in folders)
    paths = list(batches_of((Label("path"), line) for line in starts))
    found: list[Batch] = []
    level = 0
    while paths:
        results = run_round(f"Probe level {level}", paths, b"")
        paths = of_type(results, "path")
        found += of_type(results, "claim", "unit", "error")
        level += 1
    if claims := of_type(found, "claim"):
        plugins = sorted({each.label.plugin_with_logs for each in found} - {""})
        for_all = b"".join(line_of(type="plugin", plugin=each) for each in plugins)
        found += run_round("Locate the runs", claims, for_all)
    return of_type(found, "unit", "error")
