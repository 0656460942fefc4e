"""Writing results to files."""

from engine.export.files import SourceInTheWayError, refuse_sources, replacing
from engine.export.subset import FORMATS, export_subset, identifying

__all__ = [
    "FORMATS",
    "SourceInTheWayError",
    "export_subset",
    "identifying",
    "refuse_sources",
    "replacing",
]
