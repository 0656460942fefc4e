"""File formats. Each turns a source into a `Sheet` of cells that are not yet interpreted."""
