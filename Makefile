PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --disable-pip-version-check

.PHONY: run compile test test-slow lint

run: .venv/.product
	$(BIN)/streamlit run app.py

compile: .venv/.tools
	$(BIN)/python -c 'from tkcore.studies.warmup import warm_up; warm_up()'

# Compiling first saves each test process from doing it. In the order of their names the slow browser
# tests start first, and the quick ones even out the end.
test: compile
	$(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 --dist loadfile --no-loadscope-reorder -m "not slow"

test-slow: compile
	$(BIN)/python -m pytest -m slow

lint: .venv/.tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or later is needed. Name one like this: make run PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/.product: pyproject.toml | $(BIN)/python
	$(INSTALL) -r requirements.txt
	@touch $@

.venv/.tools: pyproject.toml | $(BIN)/python
	$(INSTALL) -e '.[dev,dask]'
	@touch $@ .venv/.product
