# Every target does its own set-up: a virtual environment in .venv, and Qt's system libraries.
PYTHON := .venv/bin/python
# The Python that .venv is made from.
BASE_PYTHON ?= python3

.PHONY: gallery run test test-models test-kernels check wheel-check bench setup test-setup

run: setup
	$(PYTHON) -m nnviz $(ARGS)

test: test-setup
	$(PYTHON) -m pytest -q -n auto --maxprocesses 4 --dist worksteal $(ARGS)

# Downloads the published models, about 1 GB, and checks the presets' stored results against them.
test-models: test-setup
	NNVIZ_TEST_MODELS=1 $(PYTHON) -m pytest -q -o python_files='check_*.py' tests/real_models $(ARGS)

# What the presets and the course claim, with the arithmetic of two other processors, and with nudged weights.
test-kernels: test-setup
	$(PYTHON) -m pytest -q -n auto --maxprocesses 4 tests/check_stability.py
	$(PYTHON) -m tests.kernels -q -n auto --maxprocesses 4 $(ARGS)

check: test-setup
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy
	.venv/bin/lint-imports

# Installs the built wheel away from the checkout, and exports a picture in Portuguese from it.
wheel-check: test-setup
	$(PYTHON) -m tests.wheel_check

bench: test-setup .venv/installed-bench
	@command -v xvfb-run >/dev/null || scripts/install-packages xvfb xauth
	xvfb-run -a -s "-screen 0 1920x1080x24" $(PYTHON) -m tests.benchmarks $(ARGS)

# The README's pictures, by the app's own export.
gallery: setup
	scripts/gallery

setup: .venv/installed
	@scripts/install-packages $$($(PYTHON) -m nnviz.app.libraries)

test-setup: setup .venv/installed-dev

.venv/bin/pip:
	@$(BASE_PYTHON) scripts/check_python.py
	$(BASE_PYTHON) -m venv .venv || { scripts/install-packages python3-venv && $(BASE_PYTHON) -m venv .venv; }

.venv/installed: pyproject.toml constraints.txt | .venv/bin/pip
	@$(PYTHON) scripts/check_python.py
	$(PYTHON) -m pip install -q -c constraints.txt -e .
	touch $@

.venv/installed-dev: .venv/installed
	$(PYTHON) -m pip install -q -c constraints.txt -e ".[dev]"
	touch $@

.venv/installed-bench: .venv/installed-dev
	$(PYTHON) -m pip install -q -c constraints.txt -e ".[bench]"
	touch $@

-include packaging/targets.mk
