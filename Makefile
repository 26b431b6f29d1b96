PYTHON ?= python3
VENV ?= .venv
DRAWS ?= 5000
BIN := $(VENV)/bin

# Where Homebrew keeps Pango on Apple silicon; macOS does not look there by itself.
RUN := DYLD_FALLBACK_LIBRARY_PATH=/opt/homebrew/lib:/usr/local/lib $(BIN)/python

.PHONY: demo test lint check terms bench gallery

demo: $(VENV)/.installed
	@$(RUN) -m scripts.demo

test: $(VENV)/.installed-dev
	$(RUN) -m pytest -q -n auto --dist worksteal

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

check: $(VENV)/.installed
	$(RUN) -m quizgen check --draws $(DRAWS) --seed 946180

terms: $(VENV)/.installed-dev
	QUIZGEN_TERMS=1000 $(RUN) -m pytest -q -n auto tests/test_terms.py

bench: $(VENV)/.installed
	@$(RUN) -m scripts.bench $(ONLY)

gallery: $(VENV)/.installed-dev
	$(RUN) -m scripts.gallery

$(VENV)/.installed: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("quizgen needs Python 3.11 or later. Try: make PYTHON=python3.12")'
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --editable .
	@scripts/system-packages.sh $(BIN)/python
	@touch $@

$(VENV)/.installed-dev: $(VENV)/.installed
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	@touch $@
