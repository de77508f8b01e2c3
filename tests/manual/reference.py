"""Checks that the generated parts of docs/reference are current, or writes them anew.

The program itself supplies its commands, options, reports and SQL tables. A plugin declares a
report's columns only when it builds that report, so those come from the plugin's sample.
"""

import argparse
import json
import subprocess
import sys
import textwrap
from pathlib import Path
from typing import Any

from pages import REFERENCE, SOURCE, check_or_update
from sdk_reference import json_reader_reference, sdk_reference

MARKER = "<!-- The rest of this page is generated. Run ./dev update-docs to refresh it. -->\n"


def output_of(program: Path, *arguments: str) -> str:
    # Keep plugins that the developer has installed out of the reference.
    return subprocess.check_output([program, *arguments], encoding="utf-8", env={"HOME": "/"})


def describe_column(column: dict[str, str]) -> str:
    return f"`{column['name']}` ({', '.join(filter(None, (column['type'], column['unit'])))})"


def plugin_reference(program: Path, plugin: str) -> str:
    def as_json(*arguments: str) -> Any:
        return json.loads(output_of(program, f"--plugin={plugin}", "--format=json", *arguments))

    options = output_of(program, "__manual", plugin)
    text = f"## Options\n\n{options}" if options else "This plugin has no options.\n"
    listed = as_json("--list-reports")["reports"]["reports"]["rows"]
    titles = {name: title for name, owner, title in listed if owner == plugin}
    if not titles:
        return text
    sample = as_json("--report=" + ",".join(titles), str(SOURCE / "plugins" / plugin / "sample"))
    text += "\n## Reports and their columns\n"
    for name, title in titles.items():
        columns = ", ".join(map(describe_column, sample["runs"][0]["reports"][name]["columns"]))
        wrapped = textwrap.fill(f"Columns: {columns}.", 100, break_on_hyphens=False)
        text += f"\n### {name}\n\n{title}.\n\n{wrapped}\n"
    return text


def generated_parts(program: Path) -> dict[str, str]:
    parts = {name: output_of(program, "__manual", name) for name in ("commands", "reports", "sql")}
    parts |= {"sdk": sdk_reference(), "json-reader": json_reader_reference()}
    for sample in sorted(SOURCE.glob("plugins/*/sample")):
        plugin = sample.parent.name
        parts[f"formats/{plugin}"] = plugin_reference(program, plugin)
    return parts


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=SOURCE / "build", help="the build folder")
    parser.add_argument("--update", action="store_true", help="rewrite the pages")
    arguments = parser.parse_args()

    failed = False
    for name, generated in generated_parts(arguments.build / "bin/analyzer").items():
        path = REFERENCE / f"{name}.md"
        page = path.read_text(encoding="utf-8")
        if MARKER not in page:
            sys.exit(f"{path} lacks the line {MARKER}")
        current = page.partition(MARKER)[0] + MARKER + "\n" + generated
        failed |= not check_or_update(path, current, arguments.update)
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
