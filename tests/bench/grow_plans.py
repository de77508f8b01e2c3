#!/usr/bin/env python3
"""Write a synthetic Spark event log whose queries are extreme in one way.

queries   many short queries, each of one stage and one task
stages    one query that is the union of many stages
attempts  a stage and its parent, which both ran many times
joins     one query of many nested joins, of which every second one multiplies its rows
"""

import argparse
import sys

from grow_spark import Application, Json, Stage

CALL_SITE = "count at Probe.scala:100"


def scan_of(application: Application, stage: Stage) -> Json:
    return application.node(stage, "Scan parquet item", "[key#0L] Batched: true")


def run_in_turn(application: Application, number: int, stages: list[Stage], plan: Json) -> None:
    with application.execution(number, stages, plan) as properties:
        for stage in stages:
            application.run_stage(stage, 0, properties)


def queries(application: Application, count: int) -> None:
    for number in range(count):
        stage = application.stage("scan", f"count at Probe.scala:{100 + number % 37}", 1, [])
        plan = application.node(stage, "WholeStageCodegen (1)", "", scan_of(application, stage))
        run_in_turn(application, number, [stage], plan)


def stages(application: Application, count: int) -> None:
    scans = [application.stage("scan", CALL_SITE, 1, []) for _ in range(count - 1)]
    union = application.stage("write", CALL_SITE, 1, scans)
    parts = [
        application.node(each, "Exchange", "SinglePartition", scan_of(application, each))
        for each in scans
    ]
    run_in_turn(application, 0, [*scans, union], application.node(union, "Union", "", *parts))


def attempts(application: Application, count: int) -> None:
    scan = application.stage("scan", CALL_SITE, 1, [])
    write = application.stage("write", CALL_SITE, 1, [scan])
    plan = application.node(scan, "Exchange", "SinglePartition", scan_of(application, scan))
    with application.execution(0, [scan, write], plan) as properties:
        for scan.attempt in range(count // 2):
            write.attempt = scan.attempt
            application.run_stage(scan, 0, properties)
            application.run_stage(write, 0, properties)


def joins(application: Application, count: int) -> None:
    stage = application.stage("scan", CALL_SITE, 1, [])

    def with_rows(node: Json, are_many: bool) -> Json:
        """Give the node thousands of rows, or millions. It must be the stage's latest."""
        for accumulator in stage.accumulators[-len(node["metrics"]) :]:
            accumulator.measure = "in_bytes" if are_many else "result"
        return node

    plan = with_rows(scan_of(application, stage), are_many=False)
    for number in range(count):
        sides = plan, with_rows(scan_of(application, stage), are_many=False)
        join = application.node(stage, "SortMergeJoin", "[key#0L], [key#1L], Inner", *sides)
        plan = with_rows(join, are_many=number % 2 == 0)
    # The encoder of JSON calls itself for each level of the plan.
    sys.setrecursionlimit(1000 + 4 * count)
    run_in_turn(application, 0, [stage], plan)


SHAPES = {each.__name__: each for each in (queries, stages, attempts, joins)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shape", choices=SHAPES)
    parser.add_argument("count", type=int)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("out", metavar="OUT")
    options = parser.parse_args()
    with open(options.out, "w", encoding="utf-8") as out:
        application = Application(out, options.seed, executors=2)
        application.start()
        SHAPES[options.shape](application, options.count)
        application.end()


if __name__ == "__main__":
    main()
