"""Exact inference: plans, propagation, and findings resolved to likelihoods."""
