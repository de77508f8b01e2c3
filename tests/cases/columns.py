"""Usage: analyzer ... --format=tsv | columns [NAME...]

Prints the named columns of a table, or all of its columns, aligned under their names.
An empty cell is shown as "-".
"""

import sys


def main(names: list[str]) -> None:
    text = sys.stdin.buffer.read().decode()
    if not text:
        sys.exit("columns: the input is empty")
    rows = [line.split("\t") for line in text.removesuffix("\n").split("\n")]
    header = rows[0]
    names = names or header
    for name in names:
        if name not in header:
            sys.exit(f"columns: there is no column '{name}' among: {' '.join(header)}")
    table = [[row[header.index(name)] or "-" for name in names] for row in rows]
    widths = [max(map(len, column)) for column in zip(*table)]
    for row in table:
        print("  ".join([*map(str.ljust, row[:-1], widths), row[-1]]))


if __name__ == "__main__":
    main(sys.argv[1:])
