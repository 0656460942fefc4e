"""Tables to try Tertile on. Heavy imports wait until the start screen's list is clicked."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Example:
    """A table with a target to start from."""

    title: str
    about: str
    target: str
    make: Callable[[], "pd.DataFrame"]

    def csv(self) -> bytes:
        """Return the table as a file would hold it."""
        return bytes(self.make().to_csv(index=False).encode())


def _sensors() -> "pd.DataFrame":
    import numpy as np
    import pandas as pd

    hours = np.arange(24 * 120)
    random = np.random.default_rng(7)

    def noise(size: float) -> np.ndarray:
        return random.normal(0, size, len(hours))

    def drift(span: int) -> np.ndarray:
        smooth = pd.Series(noise(1)).ewm(span=span, adjust=False).mean().to_numpy()
        return (smooth - smooth.mean()) / smooth.std()

    day, weather, damp, heating, wind = (
        np.sin((hours - 9) * np.pi / 12),
        drift(90),
        drift(60),
        drift(40),
        drift(12),
    )
    occupied = (day + noise(0.3) > 0.2) * (hours // 24 % 7 < 5)
    columns = {
        "outside temp": 9 + 4 * weather + 2 * day + noise(0.4),
        "dew point": 4 + 2.6 * weather + 2.5 * damp + noise(0.7),
    }
    for at, room in enumerate(["hall", "kitchen", "office", "lab", "store", "attic", "stairs"]):
        columns[f"{room} temp"] = 20 + heating + 0.16 * at * weather + noise(0.35)
    for at, room in enumerate(["hall", "kitchen", "office", "lab", "store"]):
        columns[f"{room} humidity"] = (
            45 + 5 * damp - (0.3 + at + 1.6 * (room == "store")) * heating + noise(1.8)
        )
    columns |= {
        "CO2": 450 + 380 * occupied + noise(70),
        "lights": (40 + 300 * occupied + noise(60)).clip(0),
        "wind": (4 + 1.5 * wind).clip(0),
        "pressure": 1013 + 6 * drift(50),
        "noise level": 38 + noise(4),
        "energy use": 60 + 9 * heating - 5 * weather + 22 * occupied + 2 * wind + noise(3),
    }
    return pd.DataFrame(
        {
            "time": pd.date_range("2024-01-01", periods=len(hours), freq="h"),
            **{name: values.round(2) for name, values in columns.items()},
        }
    )


def _bundled(name: str, target: str, **settings: bool) -> "pd.DataFrame":
    from sklearn import datasets

    data = getattr(datasets, f"load_{name}")(as_frame=True, **settings)
    labels = data.target_names[data.target] if "target_names" in data else data.target
    return data.data.assign(**{target: labels})


EXAMPLES = (
    Example(
        "Building sensors (synthetic)",
        "2,880 hours of 19 made-up sensors. Predict energy use.",
        "energy use",
        _sensors,
    ),
    Example(
        "Breast cancer",
        "569 tumours, 30 measures, from scikit-learn. Predict the diagnosis.",
        "diagnosis",
        partial(_bundled, "breast_cancer", "diagnosis"),
    ),
    Example(
        "Diabetes",
        "442 patients, 10 measures, from scikit-learn. Predict progression.",
        "progression",
        partial(_bundled, "diabetes", "progression", scaled=False),
    ),
    Example(
        "Wine",
        "178 wines, 13 measures, from scikit-learn. Predict the cultivar.",
        "cultivar",
        partial(_bundled, "wine", "cultivar"),
    ),
    Example(
        "Iris",
        "150 flowers, 4 measures, from scikit-learn. Predict the species.",
        "species",
        partial(_bundled, "iris", "species"),
    ),
)
