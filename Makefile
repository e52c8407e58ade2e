PYTHON ?= python3
CONDA ?= micromamba
BIN := .venv/bin

.PHONY: demo test lint bench

demo: .venv/.runtime
	$(BIN)/beliefnet demo

test: .venv/.dev
	$(BIN)/pytest -n 2 --dist loadfile

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# SUITES picks some of benchmarks/suite_*.py, as in: make bench SUITES="marginals learning"
bench: .peers/.installed
	.peers/bin/python benchmarks/run.py $(SUITES)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.runtime: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/.dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@ .venv/.runtime

# R's bnlearn comes from conda-forge, and compiled-knowledge needs Python 3.12.
.peers/bin/Rscript:
	$(CONDA) create --yes --quiet --prefix $(CURDIR)/.peers --channel conda-forge python=3.12 pip r-bnlearn

.peers/.installed: pyproject.toml benchmarks/peers.txt | .peers/bin/Rscript
	.peers/bin/python -m pip install --quiet --editable ".[dask]" --requirement benchmarks/peers.txt
	touch $@
