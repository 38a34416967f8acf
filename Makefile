# The first that is new enough: a Mac's own python3 is not, but it often has another beside it.
SUPPORTED := import sys; sys.exit(sys.version_info < (3, 10))
PYTHON ?= $(shell for python in python3 python3.14 python3.13 python3.12 python3.11 python3.10; do \
	$$python -c '$(SUPPORTED)' 2>/dev/null && echo $$python && exit; done; echo python3)
BIN := .venv/bin

.PHONY: demo test lint audit bench

demo: .venv/.installed
	@# The sample is our own code, so it needs no confinement, which only Linux has.
	@$(BIN)/autograder grade --trust neural-net examples/neural_net.py
	@echo
	@$(BIN)/autograder build neural-net

test: .venv/.installed-dev
	$(BIN)/pytest -q -n auto --dist worksteal

lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

audit: .venv/.installed
	$(BIN)/autograder audit

bench: .venv/.installed-dev
	$(BIN)/python -m benchmarks

.venv/.installed: pyproject.toml
	@$(PYTHON) -B -c 'import autograder'  # stops if this Python is too old
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable .
	@touch $@

.venv/.installed-dev: .venv/.installed
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	@touch $@
