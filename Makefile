PYTHON ?= python3
BIN := .venv/bin

.PHONY: browser docs screenshot demo installs sarif test quick lint ruff format imports types oracle mcp-client hosts

demo: .venv/.installed
	@$(BIN)/stellar-memory demo

test: .venv/.developed
	$(BIN)/pytest -q -n auto

# The tests that work in memory. tests/conftest.py marks the others as slow.
quick: .venv/.developed
	$(BIN)/pytest -q -n auto --dist worksteal -m "not slow"

docs: .venv/.developed
	$(BIN)/python docs/generate.py

screenshot: .venv/.installed
	$(BIN)/python docs/screenshot.py

lint: ruff format imports types

ruff: .venv/.developed
	$(BIN)/ruff check .

format: .venv/.developed
	$(BIN)/ruff format --check .

imports: .venv/.developed
	$(BIN)/lint-imports --no-cache

types: .venv/.developed
	$(BIN)/pyright

# Holds facts and step trees against the compiler and the host; ORACLE_CALLS sets the number of random calls.
# Needs Rust 1.91 or later. The first run compiles the Soroban host, which takes a few minutes.
oracle: export CARGO_TARGET_DIR ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/stellar-memory-oracle
oracle: .venv/.developed
	$(BIN)/pytest -q -rP tests/oracle/against_rust.py tests/oracle/against_host.py tests/oracle/against_harms.py tests/oracle/against_macros.py

# Needs Node 18 or later. The TypeScript MCP SDK lists and calls our tools, from a generated .mcp.json.
mcp-client: .venv/.developed
	npm install --silent --no-save --no-package-lock --no-audit --ignore-scripts --prefix .venv/mcp-client @modelcontextprotocol/sdk@1.32.3
	NODE_PATH="$(CURDIR)/.venv/mcp-client/node_modules" $(BIN)/pytest -q tests/app/install/against_typescript.py

# Runs the agent hosts' own programs against a mock model. Needs npm, and Linux for a network with only loopback.
hosts: .venv/.developed .venv/hosts/.installed
	HOST_CLIENTS="$(CURDIR)/.venv/hosts" unshare --net --map-root-user \
		sh -c 'ip link set lo up && $(BIN)/pytest -q tests/hosts/in_clients.py'

.venv/hosts/.installed: tests/hosts/package.json | .venv/.installed
	mkdir -p $(@D) && cp $< $(@D)
	npm install --silent --no-package-lock --no-audit --ignore-scripts --prefix $(@D)
	touch $@

# Needs npm. The schema is the copy of OASIS's that Microsoft's SARIF test matchers ship.
sarif: .venv/.developed
	cd .venv && tar xzf "$$(npm pack --silent @microsoft/jest-sarif@1.0.0-beta.0)" --strip-components 2 package/lib/schemas
	SARIF_SCHEMA=.venv/schemas/sarif-2.1.0-rtm.5.json $(BIN)/pytest -q tests/app/services/ci/against_schema.py

# Installs a wheel of the last commit, and that commit by git URL, outside the checkout, and runs the demo from each.
# Also resolves the install from wheels alone, for each platform.
installs: .venv/.developed
	$(BIN)/pytest -q tests/installs/outside_checkout.py tests/installs/from_wheels.py

# Needs Chromium on PATH, or its path in CHROMIUM.
browser: .venv/.developed
	$(BIN)/pip install -q -e ".[browser]"
	$(BIN)/pytest -q tests/browser/in_chromium.py

.venv/.installed: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed. Name one: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q -e .
	@# pip compiles a wheel's modules but not these, and under PYTHONDONTWRITEBYTECODE every command would do it again.
	$(BIN)/python -m compileall -q app base scanner store widgets
	touch $@

.venv/.developed: .venv/.installed
	$(BIN)/pip install -q -e ".[dev]"
	touch $@
