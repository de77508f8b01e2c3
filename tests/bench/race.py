"""Time the analyzer beside the floor and DuckDB on large synthetic inputs.

floor    floor.cpp: Boost.JSON reads the same bytes on one thread and keeps nothing.
two      the floor on two cores at once. It shows what the machine itself gains from a second core.
DuckDB   computes only count, total and quantiles by group, on all cores. Its task count and total
         must equal the analyzer's.
groups   the analyzer gives that same table.
screen   its default screen.
tables   what the original tool would have given.
"""

import csv
import io
import os
from dataclasses import dataclass

from inputs import floor_program, made, script, standard_input
from scorecard import Scorecard
from settings import STANDARD_EVENTS, Settings
from timing import time_in_turn

PEAK_MB = 250
GAIN_FROM_TWO_CORES = 1.6


@dataclass
class Format:
    files: str  # the files that hold the tasks, as a glob after the input's path
    tasks_sql: str  # yields g (the group) and ns (the duration) of every task in {files}
    tables_args: list[str]  # asks for the original tool's output; {out} is a scratch folder
    screen_floors: float  # the default screen, on one core, may take this many times the floor
    tables_floors: float  # the original's output, on all cores, may take this many times the floor
    duckdb_lead: float  # `groups` is at least this many times as fast as DuckDB


# Each `tables_floors` is a twentieth of the time that the original tool took on such an input, or a
# tenth for Toil; HCCL's is a goal of our own. The originals were timed separately; this benchmark does not run them.
FORMATS = {
    "spark": Format(
        "",
        """SELECT ("Stage ID", "Stage Attempt ID") g,
                  ("Task Info"."Finish Time" - "Task Info"."Launch Time") * 1000000 ns
           FROM read_json('{files}', format='newline_delimited', columns={{'Event': 'VARCHAR',
             'Stage ID': 'BIGINT', 'Stage Attempt ID': 'BIGINT',
             'Task Info': 'STRUCT("Launch Time" BIGINT, "Finish Time" BIGINT)'}})
           WHERE Event = 'SparkListenerTaskEnd'""",
        ["--format=classic"],
        screen_floors=1.0,
        tables_floors=2.7,
        duckdb_lead=2.0,
    ),
    "bigslice": Format(
        "",
        """SELECT split_part(e.name, '@', 1) g, e.dur * 1000 ns
           FROM (SELECT unnest(traceEvents) e FROM read_json('{files}', maximum_object_size=1000000000,
             columns={{'traceEvents': 'STRUCT(name VARCHAR, cat VARCHAR, dur BIGINT)[]'}}))
           WHERE e.cat = 'task'""",
        ["--format=classic"],
        screen_floors=1.8,
        tables_floors=1.6,
        duckdb_lead=20.0,
    ),
    "ducc": Format(
        "/work-item-state.json",
        """SELECT 1 g, if(millisAtOperating > 0, millisAtFinish - millisAtOperating, 0) * 1000000 ns
           FROM read_json('{files}', format='newline_delimited',
             columns={{'millisAtOperating': 'BIGINT', 'millisAtFinish': 'BIGINT'}})""",
        ["--format=classic", "--report=workitems"],
        screen_floors=2.5,
        tables_floors=3.2,
        duckdb_lead=1.2,
    ),
    "hccl": Format(
        "/cluster_communication.json",
        """WITH sets AS (SELECT unnest(map_values(json)) steps FROM read_json('{files}', records=false,
                  maximum_object_size=1000000000, columns={{'json': 'MAP(VARCHAR, MAP(VARCHAR, MAP(VARCHAR,
                  MAP(VARCHAR, STRUCT("Communication Time Info" STRUCT("Elapse Time(ms)" DOUBLE))))))'}})),
                steps AS (SELECT unnest(map_values(steps)) ops FROM sets),
                ops AS (SELECT unnest(map_entries(ops)) op FROM steps),
                ranks AS (SELECT op.key k, unnest(map_values(op.value)) r FROM ops)
           SELECT split_part(k, '__', 1) g,
                  round(r."Communication Time Info"."Elapse Time(ms)" * 1e6)::BIGINT ns
           FROM ranks WHERE k NOT LIKE 'Total%'""",
        [
            "--report=communication_time_info,communication_bandwidth_info,communication_matrix",
            "-o",
            "{out}/",
        ],
        screen_floors=2.0,
        tables_floors=1.5,
        duckdb_lead=4.0,
    ),
    "toil": Format(
        "/stats/**/stats*",
        """SELECT j.class_name g, round(j.time::DOUBLE * 1e9)::BIGINT ns
           FROM (SELECT unnest(jobs) j FROM read_json('{files}',
             columns={{'jobs': 'STRUCT(class_name VARCHAR, "time" VARCHAR)[]'}}))""",
        ["--format=classic"],
        screen_floors=2.0,
        tables_floors=1.4,
        duckdb_lead=5.0,
    ),
}
GROUPS_SQL = """SELECT count(*) "count", sum(ns) total_ns, quantile_cont(ns, [0, .25, .5, .75, .95, .99, 1])
                FROM ({tasks}) GROUP BY g"""


def tasks_and_seconds(groups: str) -> tuple[int, int]:
    rows = list(csv.DictReader(io.StringIO(groups)))
    tasks = sum(int(row["count"]) for row in rows)
    return tasks, sum(int(row["total_ns"]) for row in rows) // 10**9


def commands_for(name: str, settings: Settings) -> dict[str, list[str]]:
    form, analyzer = FORMATS[name], settings.analyzer
    source = str(standard_input(name, settings))
    files = source + form.files
    one_core = ["taskset", "-c", str(min(os.sched_getaffinity(0)))]
    parse_only = [str(floor_program(settings)), files.partition("/**")[0]]
    sql = GROUPS_SQL.format(tasks=form.tasks_sql.format(files=files))
    tables_args = [arg.format(out=settings.cache / "out") for arg in form.tables_args]
    return {
        "floor": [*one_core, *parse_only],
        "two floors": ["sh", "-c", '"$@" & "$@"; wait $!', "sh", *parse_only],
        "DuckDB": [settings.duckdb, "-csv", "-c", sql],
        "groups": [analyzer, "--report=groups", "--format=csv", source],
        "screen": [analyzer, source],
        "screen, one core": [*one_core, analyzer, "--jobs=1", source],
        "tables": [analyzer, *tables_args, source],
    }


def race(name: str, settings: Settings, card: Scorecard) -> None:
    form = FORMATS[name]
    timings = time_in_turn(commands_for(name, settings), settings.rounds)
    answer = tasks_and_seconds(timings["DuckDB"].stdout)

    def ratio(a: str, b: str) -> float:
        return timings[a].seconds / timings[b].seconds

    card.begin(name, f"{answer[0]:,} tasks")
    card.show_timings(timings)
    card.at_most("screen/floor", ratio("screen, one core", "floor"), form.screen_floors)
    card.at_most("tables/floor", ratio("tables", "floor"), form.tables_floors)
    card.at_most("MB", timings["screen"].peak_mb, PEAK_MB)
    card.at_least("DuckDB/groups", ratio("DuckDB", "groups"), form.duckdb_lead)
    card.at_least("gain from cores", ratio("screen, one core", "screen"), GAIN_FROM_TWO_CORES)
    card.show("machine's own gain", f"{2 * ratio('floor', 'two floors'):7.2f}")
    card.require("DuckDB's answer", tasks_and_seconds(timings["groups"].stdout) == answer)


def race_on_ranks(settings: Settings, card: Scorecard) -> None:
    """Time HCCL's tables from a folder for each rank, whose files are read in parallel."""
    events = settings.scaled(STANDARD_EVENTS["hccl"])
    grow = script("grow_hccl", "--events", events, "--seed", settings.seed, "--layout", "ranks")
    source = made(settings.cache / f"hccl-by-rank-{events}-{settings.seed}", grow)
    arguments = [arg.format(out=settings.cache / "out") for arg in FORMATS["hccl"].tables_args]
    tables = [settings.analyzer, *arguments, str(source)]
    commands = {
        "floor": [str(floor_program(settings)), *map(str, source.rglob("communication*.json"))],
        "tables": tables,
        "tables, one core": [*tables, "--jobs=1"],
    }
    timings = time_in_turn(commands, settings.rounds)
    floor, on_all, on_one = (each.seconds for each in timings.values())
    card.begin("hccl by rank", f"{events:,} events")
    card.show_timings(timings)
    card.at_most("tables/floor", on_all / floor, FORMATS["hccl"].tables_floors)
    card.show("gain from cores", f"{on_one / on_all:7.2f}")


def run(settings: Settings, card: Scorecard) -> None:
    for name in settings.formats:
        race(name, settings, card)
    if settings.includes("hccl"):
        race_on_ranks(settings, card)
