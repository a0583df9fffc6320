PYTHON ?= $(shell command -v python3.11 || command -v python3)
BIN := .venv/bin
KERNELS := app/compiled.py $(shell grep -rl --include='*.py' '^from app.compiled' app)

.PHONY: run test lint

run: .venv/compiled  ## Serve on http://127.0.0.1:8000; ARGS="--port 9000" passes flags
	$(BIN)/spinet serve $(ARGS)

test: .venv/compiled .venv/dev
	$(BIN)/pytest $(ARGS)

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable .
	touch $@

.venv/dev: .venv/installed
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".[dev]"
	touch $@

# Numba does not notice a change in a function that another file calls, so start afresh.
.venv/compiled: .venv/installed $(KERNELS)
	find app -name '*.nb[ic]' -delete
	@echo "Compiling the solver. This happens once."
	$(BIN)/python -c "from app.kinds.registry import warm_up; warm_up()"
	touch $@
