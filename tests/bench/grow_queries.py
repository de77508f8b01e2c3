#!/usr/bin/env python3
"""Write a synthetic Spark event log of many short SQL queries, each of one stage and one task."""

import argparse

from grow_spark import Application


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--queries", type=int, required=True)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("out", metavar="OUT")
    options = parser.parse_args()
    with open(options.out, "w", encoding="utf-8") as out:
        application = Application(out, options.seed, executors=2)
        application.start()
        for number in range(options.queries):
            stage = application.stage("scan", f"count at Probe.scala:{100 + number % 37}", 1, [])
            scan = application.node(stage, "Scan parquet item", "[key#0L] Batched: true")
            plan = application.node(stage, "WholeStageCodegen (1)", "", scan)
            application.execute(number, [stage], [0], plan)
        application.end()


if __name__ == "__main__":
    main()
