name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    strategy:
      matrix:
        python: ["3.11", "3.14"] # the type check needs onnxruntime, which has no later wheel
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - uses: actions/cache@v4
        with:
          path: ~/.cache/stellar-memory-oracle
          key: oracle-${{ hashFiles('demo/**/Cargo.toml') }}
      - run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0 # `make hosts` makes a network of its own
      - run: .ci/run
