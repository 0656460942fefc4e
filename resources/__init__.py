"""What ships beside the code: the icon and the examples."""

from pathlib import Path


def icon_path(name: str) -> str:
    """Return where an icon is, in the form that Qt reads on every system."""
    return Path(__file__).with_name(f"{name}.svg").as_posix()
