"""Compiled loops over flat arrays. No other package imports numba."""
