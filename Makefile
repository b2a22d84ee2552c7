PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint

run: .venv/.product
	$(BIN)/streamlit run app.py

# Compiling first saves each test process from doing it.
test: .venv/.tools
	$(BIN)/python -c 'from tkcore.learning.warmup import warm_up; warm_up()'
	$(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 --dist loadfile

lint: .venv/.tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or later is needed. Name one like this: make run PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/.product: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --disable-pip-version-check -r requirements.txt
	@touch $@

.venv/.tools: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --disable-pip-version-check -e '.[dev,dask]'
	@touch $@ .venv/.product
