PYTHON ?= $(shell command -v python3.11 || command -v python3)
BIN := .venv/bin

# Modules are compiled when they are first imported, and kept: tests start many interpreters.
INSTALL := $(BIN)/pip install --quiet --no-compile --constraint constraints.txt
PYTEST := $(BIN)/pytest --numprocesses auto --dist worksteal
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test test-slow lint reference kernels

run: kernels  ## Serve on http://127.0.0.1:8000; ARGS="--port 9000" passes flags
	$(BIN)/spinet serve $(ARGS)

test: .venv/dev kernels
	$(PYTEST) -m "not slow" $(ARGS)

test-slow: .venv/dev .venv/clients kernels
	$(PYTEST) -m slow $(ARGS)

reference: .venv/dev
	$(BIN)/python -m scripts.reference > docs/reference.md

lint: .venv/dev node_modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm run --silent lint

# Once here, or each process that needs them would compile them at the same time.
kernels: .venv/installed
	@echo "Loading the solver. The first time, and after a change to it, it is compiled."
	$(BIN)/python -m spinet.warm_up

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(INSTALL) --editable .
	touch $@

.venv/dev: .venv/installed
	$(INSTALL) --editable ".[dev]"
	touch $@

# They need other versions of Spinet's own dependencies, so they get an environment to themselves.
.venv/clients: tests/api/inference_clients.txt | .venv/installed
	$(PYTHON) -m venv $@
	$@/bin/pip install --quiet --no-compile --requirement $<
	touch $@

node_modules: package.json
	npm install --silent --no-audit --no-fund
	touch $@
