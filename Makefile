PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
CORPUS ?= examples/sample-act.txt
FORMATS ?=
DATA ?= ../shared/data

.PHONY: run test lint bench quality clean

run: $(VENV)/.product
	$(BIN)/supergram extract examples/sample-act.txt -o out
	$(BIN)/supergram show out

test: $(VENV)/.dev
	$(BIN)/pytest -q

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(VENV)/.bench
	$(BIN)/python -m benchmarks.speed $(CORPUS)
	$(BIN)/python -m benchmarks.methods $(firstword $(CORPUS))
	$(BIN)/python -m benchmarks.startup
	$(BIN)/python -m benchmarks.readers $(FORMATS)

quality: $(VENV)/.product
	$(BIN)/python -m benchmarks.quality $(DATA)
	$(BIN)/python -m benchmarks.tuning $(DATA)/acter
	$(BIN)/python -m benchmarks.abbreviations $(DATA)/ab3p
	$(BIN)/python -m benchmarks.definitions $(DATA)/canada
	$(BIN)/python -m benchmarks.ripper $(DATA)/acter

clean:
	rm -rf $(VENV) out build dist *.egg-info

$(VENV)/.product: setup.py requirements.txt
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --editable .
	touch $@

# One stamp for each extra of setup.py.
$(VENV)/.%: $(VENV)/.product
	$(BIN)/pip install --quiet --editable ".[$*]"
	touch $@
