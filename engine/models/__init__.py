"""The models that score a subset."""

from typing import TYPE_CHECKING

from engine.models.catalogue import MODELS, Model

if TYPE_CHECKING:
    from engine.models.svr import KernelSVR

__all__ = ["MODELS", "KernelSVR", "Model"]


def __getattr__(name: str) -> object:
    # scikit-learn and numba take seconds to import, and listing the models needs neither.
    if name == "KernelSVR":
        from engine.models.svr import KernelSVR

        return KernelSVR
    raise AttributeError(name)
