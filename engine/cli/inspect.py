"""`tertile inspect`."""

from argparse import ArgumentParser, Namespace

from engine.cli.output import Report, aligned
from engine.evaluation.plan import Plan
from engine.health import check_health
from engine.notices import counted
from engine.progress import Progress
from engine.table.column import Flag, Kind
from engine.table.table import Table


def add_arguments(parser: ArgumentParser) -> None:
    """It has only the shared ones."""


def run(table: Table, options: Namespace, progress: Progress) -> Report:
    """List the columns, and what the health check finds."""
    classes = Plan().predicts_classes(table.target)
    findings = check_health(table, classes=classes, progress=progress)
    flags = {column.name: dict.fromkeys(column.flags) for column in table.columns}
    marks = [(finding.flag, finding.columns) for finding in findings]
    marks += [(Flag.MISSING_CODE, n.columns) for n in table.notices if n.code == Flag.MISSING_CODE]
    for flag, names in marks:
        for name in names:
            flags[name][flag] = None
    columns = [
        {
            "name": c.name,
            "kind": c.kind,
            "role": c.role,
            "missing": c.missing,
            "flags": list(flags[c.name]),
        }
        | ({"levels": c.levels} if c.kind in (Kind.CATEGORY, Kind.ORDERED) else {})
        for c in table.columns
    ]

    def lines() -> list[str]:
        rows = [
            [c.name, c.kind, c.role, f"{c.missing:,}", ", ".join(flags[c.name])]
            for c in table.columns
        ]
        size = f"{counted(table.rows, 'row')}, {counted(len(columns), 'column')}"
        listing = aligned(
            [["column", "kind", "role", "missing", "flags"], *rows], words=(0, 1, 2, 4)
        )
        return [size, "", *listing, *[""] * bool(findings), *(finding.text for finding in findings)]

    health = [{"flag": f.flag, "columns": f.columns, "text": f.text} for f in findings]
    data = {
        "rows": table.rows,
        "columns": columns,
        "health": health,
        "sheets": table.sheets,
        "import_options": table.options,
    }
    return Report(data, lines)
