"""usage: analyzer ... --format=json | holds.py FILE

Fails unless the result holds all that the result in FILE does. It may have more keys and columns.
"""

import json
import sys
from pathlib import Path
from typing import Any


def by_column(table: dict[str, Any]) -> dict[str, Any]:
    cells = {
        column["name"]: [column, *(row[place] for row in table["rows"])]
        for place, column in enumerate(table["columns"])
    }
    return table | {"columns": cells, "rows": len(table["rows"])}


def compare(path: str, old: Any, new: Any) -> int:
    """Gives the number of values that it compared."""
    if isinstance(old, dict) and isinstance(new, dict):
        if "columns" in old and "rows" in old:
            old, new = by_column(old), by_column(new)
        return sum(compare(f"{path}.{key}", old[key], new.get(key)) for key in old)
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return sum(compare(f"{path}[]", *pair) for pair in zip(old, new, strict=True))
    if old != new:
        sys.exit(f"{path}: {old!r:.200} has become {new!r:.200}")
    return 1


stored = json.loads(Path(sys.argv[1]).read_bytes())
del stored["schema_version"]
print(compare("", stored, json.load(sys.stdin)), "values")
