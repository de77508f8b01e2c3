"""The command line's settings, which all sections of the benchmark share."""

from dataclasses import dataclass
from pathlib import Path

BENCH = Path(__file__).resolve().parent
ROOT = BENCH.parent.parent
STANDARD_EVENTS = {
    "spark": 100_000,
    "bigslice": 1_000_000,
    "ducc": 1_000_000,
    "hccl": 200_000,
    "toil": 50_000,
}


@dataclass(frozen=True)
class Settings:
    analyzer: str
    duckdb: str
    cache: Path
    seed: int
    scale: float
    rounds: int
    named_formats: list[str]  # from --format
    logs: list[Path]
    mistakes: list[str]
    record_again: bool

    def includes(self, format_name: str) -> bool:
        return not self.named_formats or format_name in self.named_formats

    @property
    def formats(self) -> list[str]:
        """Return the included formats among those that have a standard input."""
        return list(filter(self.includes, STANDARD_EVENTS))

    def scaled(self, size: int) -> int:
        return max(1, int(size * self.scale))
