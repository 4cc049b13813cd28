PYTHON ?= python3
BIN := .venv/bin
PYTEST := $(BIN)/python -m pytest --numprocesses auto --maxprocesses 8 --dist loadfile
PARTS ?= terminal joints edge fleet

BENCH_terminal := speed two_way sfo scaling year fitting workspace accuracy ten_minutes wifi waits blanking simulated schedule_alone behaviour replay shifts sizing
BENCH_joints := screening accuracy few_cores paper speed
BENCH_edge := solver simulator learners realtime service
BENCH_fleet := tuning policy missions verdict filter_step gain_sequence show_flight

.PHONY: setup demo test test-slow lint bench

setup: .venv/installed

demo: setup
	for part in $(PARTS); do $(BIN)/wayworks $$part demo || exit; done

test: setup
	$(PYTEST) -m "not slow"

test-slow: setup
	$(PYTEST) -m slow

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/pyright
	$(BIN)/lint-imports

bench: .bench/installed $(PARTS:%=bench-%)

bench-%: .bench/installed
	for name in $(BENCH_$*); do .bench/bin/python -m benchmarks.$*.$$name || exit; done
	.bench/bin/python -m benchmarks.commands $*
	.bench/bin/wayworks $* compare

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable ".[dev]"
	$(BIN)/python -m compileall -q src
	touch $@

# aeon caps Numba below the version that Wayworks needs, but its MiniRocket runs on either.
.bench/installed: pyproject.toml constraints.txt benchmarks/peers.txt
	$(PYTHON) -m venv .bench
	.bench/bin/python -m pip install --quiet --constraint constraints.txt --editable ".[dev]" -r benchmarks/peers.txt
	.bench/bin/python -m pip install --quiet --no-deps aeon==1.6.0
	touch $@
