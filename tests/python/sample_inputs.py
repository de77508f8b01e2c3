"""The inputs that the tests of the Python package share."""

from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
EXAMPLES = SOURCE / "docs/examples"
SPARK = SOURCE / "plugins/spark/sample"
TOIL = SOURCE / "plugins/toil/sample/jobstore"
BIGSLICE = SOURCE / "plugins/bigslice/sample/trace.json"

# Every type, with the values that a conversion is most likely to spoil, and a row of nulls.
AWKWARD_VALUES = """
    SELECT 9223372036854775807 AS whole, 0.1 AS part, 'é\t"' AS words, 1500 AS lost_ns,
           1798192736903000001 AS start_ns, 9007199254740993 AS mixed
    UNION ALL SELECT -9223372036854775807 - 1, 2, '', -1, 0, 0.5
    UNION ALL SELECT NULL, NULL, NULL, NULL, NULL, NULL"""
