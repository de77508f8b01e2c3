"""Records a mistake and its twin on real Spark, and keeps their logs and results in the cache.

Beside each log and table lies the code that made it. Spark runs only if that code has changed.
"""

import ast
import re
import sys
from dataclasses import dataclass
from pathlib import Path

from mistakes import TWO_CORES, Mistake
from real_spark import submit
from settings import BENCH, Settings

TABLES_SCRIPT = "job_tables.py"
TOOLS_SCRIPT = "job_tools.py"


@dataclass(frozen=True)
class Recording:
    log: Path
    result: str


def code_of(function: str, *scripts: str) -> str:
    """Return a function and those of the scripts that it uses, without comments or docstrings."""
    defined = {
        node.name: node
        for script in scripts
        for node in ast.parse((BENCH / script).read_text()).body
        if isinstance(node, ast.FunctionDef)
    }
    used = [defined.pop(function)]
    for definition in used:
        if ast.get_docstring(definition):
            del definition.body[0]
        for node in ast.walk(definition):
            if isinstance(node, ast.Name) and node.id in defined:
                used.append(defined.pop(node.id))
    return "\n".join(map(ast.unparse, used))


def tables_of(job: str, script: str) -> dict[str, str]:
    """Return the code of each table that the job reads, by the table's name."""
    names = re.findall(r"\{folder\}/(\w+)", code_of(job, script))
    return {name: code_of(name, TABLES_SCRIPT) for name in names}


def was_made_by(code: str, product: Path) -> bool:
    kept = product.with_suffix(".code")
    return product.exists() and kept.exists() and kept.read_text() == code


def write_missing_tables(tables: dict[str, str], folder: Path) -> None:
    missing = [name for name, code in tables.items() if not was_made_by(code, folder / name)]
    if missing:
        folder.mkdir(exist_ok=True)
        submit(TABLES_SCRIPT, [str(folder), *missing], TWO_CORES, folder / "log")
    for name in missing:
        (folder / name).with_suffix(".code").write_text(tables[name])


def recording_of(settings: Settings, mistake: Mistake, version: str) -> Recording:
    """`version` is "before" for the mistake, and "after" for its twin."""
    folder = settings.cache.resolve() / "advice"
    folder.mkdir(exist_ok=True)
    log = folder / f"{mistake.name}-{version}"
    tables = tables_of(mistake.name, mistake.script)
    job = code_of(mistake.name, mistake.script, TOOLS_SCRIPT)
    code = "\n".join([mistake.master, job, *tables.values()])
    if settings.record_again or not was_made_by(code, log):
        print(f"recording {log.name}", file=sys.stderr)
        write_missing_tables(tables, folder / "tables")
        arguments = [str(folder / "tables"), mistake.name, version]
        printed = submit(mistake.script, arguments, mistake.master, log)
        log.with_suffix(".result").write_text(printed.splitlines()[-1])
        log.with_suffix(".code").write_text(code)
    return Recording(log, log.with_suffix(".result").read_text())
