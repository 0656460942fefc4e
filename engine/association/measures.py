"""The measures that can be chosen for a pair of number columns."""

from collections.abc import Callable
from dataclasses import dataclass
from pkgutil import resolve_name

from engine.arrays import Floats
from engine.progress import Progress
from engine.table.column import Kind


@dataclass(frozen=True)
class Measure:
    """The work is done by the function `name` in this package's module `name`."""

    name: str
    label: str
    about: str
    for_ordered: str = "spearman"

    @property
    def compute(self) -> Callable[[Floats, Progress], Floats]:
        """The function, imported on first use so that Pearson never waits for numba."""
        function: Callable[[Floats, Progress], Floats]
        function = resolve_name(f"engine.association.{self.name}:{self.name}")
        return function

    def label_for(self, first: Kind, second: Kind) -> str:
        """Name the statistic that a pair of these kinds gets under this measure."""
        kinds = {first, second}
        if Kind.CATEGORY in kinds:
            return "Correlation ratio" if Kind.NUMBER in kinds else "Cramér's V"
        return MEASURES[self.for_ordered].label if Kind.ORDERED in kinds else self.label


MEASURES = {
    measure.name: measure
    for measure in (
        Measure("pearson", "Pearson", "How closely two columns follow a straight line."),
        Measure("spearman", "Spearman", "How closely their ranks agree; resists outliers."),
        Measure("kendall", "Kendall", "How often two rows are in the same order.", "kendall"),
    )
}
