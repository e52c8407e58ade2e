"""Structures and parameters from tables."""

from beliefnet.learning.refit import fit
from beliefnet.learning.verbs import learn

__all__ = ["fit", "learn"]
