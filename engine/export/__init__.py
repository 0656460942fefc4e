"""Writing results to files."""

from engine.export.files import SourceInTheWayError, refuse_sources, replacing
from engine.export.subset import FORMATS, export_subset

__all__ = ["FORMATS", "SourceInTheWayError", "export_subset", "refuse_sources", "replacing"]
