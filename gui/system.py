"""What the window needs from Linux. Set-up uses this too, so it has no dependencies."""

import ctypes
import os
import shutil
import sys

# Shared library: its package under apt, dnf and pacman.
_LIBRARIES = {
    "libGL.so.1": ("libgl1", "mesa-libGL", "libglvnd"),
    "libEGL.so.1": ("libegl1", "mesa-libEGL", "libglvnd"),
    "libglib-2.0.so.0": ("libglib2.0-0", "glib2", "glib2"),
    "libdbus-1.so.3": ("libdbus-1-3", "dbus-libs", "dbus"),
    "libfontconfig.so.1": (
        "libfontconfig1 fonts-dejavu-core",
        "fontconfig dejavu-sans-fonts",
        "fontconfig ttf-dejavu",
    ),
    "libxkbcommon-x11.so.0": ("libxkbcommon-x11-0", "libxkbcommon-x11", "libxkbcommon-x11"),
    "libxcb-cursor.so.0": ("libxcb-cursor0", "xcb-util-cursor", "xcb-util-cursor"),
    "libxcb-icccm.so.4": ("libxcb-icccm4", "xcb-util-wm", "xcb-util-wm"),
    "libxcb-keysyms.so.1": ("libxcb-keysyms1", "xcb-util-keysyms", "xcb-util-keysyms"),
    "libxcb-shape.so.0": ("libxcb-shape0", "libxcb", "libxcb"),
}
_VIRTUAL_SCREEN = (
    "xvfb xauth libgl1-mesa-dri",
    "xorg-x11-server-Xvfb mesa-dri-drivers",
    "xorg-server-xvfb mesa",
)
_INSTALLERS = ("apt-get install -y", "dnf install -y", "pacman -S --needed --noconfirm")


def install_command(*, virtual_screen: bool = False) -> str | None:
    """Return the command that installs what is missing, to be run as root; `None` if nothing is."""
    if sys.platform != "linux":
        return None
    missing = [packages for library, packages in _LIBRARIES.items() if not _loads(library)]
    if virtual_screen and not shutil.which("Xvfb"):
        missing.append(_VIRTUAL_SCREEN)
    if not missing:
        return None
    system = next(
        (at for at, command in enumerate(_INSTALLERS) if shutil.which(command.split()[0])), 0
    )
    return " ".join([_INSTALLERS[system], *dict.fromkeys(packages[system] for packages in missing)])


def has_display() -> bool:
    """Tell whether there is a screen to open a window on."""
    return sys.platform != "linux" or any(
        map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))
    )


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True
