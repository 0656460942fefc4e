"""Give every column a name of its own."""

from collections import Counter

from engine.notices import Notice, listed


def distinct_names(names: list[str]) -> tuple[list[str], list[Notice]]:
    """Name the nameless by their position, and number the repeats."""
    wanted = [
        " ".join(name.splitlines()).strip() or f"column_{at + 1}" for at, name in enumerate(names)
    ]
    taken, uses = set(wanted), Counter[str]()
    distinct, renamed = [], []
    for name in wanted:
        uses[name] += 1
        new = name
        if uses[name] > 1:
            while (new := f"{name}_{uses[name]}") in taken:
                uses[name] += 1
            taken.add(new)
            renamed.append(new)
        distinct.append(new)
    text = f"Repeated column names were numbered: {listed(renamed)}."
    return distinct, [Notice("repeated-names", text, tuple(renamed))] if renamed else []
