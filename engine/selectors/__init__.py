"""Selectors, each a scikit-learn transformer whose fields are its settings."""

from engine.selectors.base import Selector, Training
from engine.selectors.registry import SELECTORS, make_selector, select, training_of

__all__ = ["SELECTORS", "Selector", "Training", "make_selector", "select", "training_of"]
