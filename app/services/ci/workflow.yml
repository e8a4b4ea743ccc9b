# Written by `stellar-memory init --with-ci`. It is yours to edit, and is never overwritten.
name: @NAME@

on:
  pull_request:
  schedule:
    - cron: "17 6 * * 1"
  workflow_dispatch:

permissions:
  contents: read

env:
  PROJECT: @PROJECT@
  # What pip installs: a git URL pinned to a commit (git+https://HOST/OWNER/REPOSITORY@COMMIT), or a wheel.
  # Never a bare name: `stellar-memory` in the package index is an unrelated project.
  SOURCE: @SOURCE@

jobs:
  findings:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    permissions:
      contents: read
      actions: read
      security-events: write
    env:
      BASE: ${{ github.event.pull_request.base.sha }}
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # --against reads the base commit
          submodules: recursive
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Install stellar-memory
        run: pip install "${SOURCE:?Set the repository variable STELLAR_MEMORY_SOURCE to a git URL of stellar-memory}"
      # Set this repository variable to `true` to judge what the project's own procedural macros write.
      # That builds and runs the pull request's code, as its tests do.
      - name: Expand procedural macros
        if: vars.STELLAR_MEMORY_EXPAND == 'true'
        run: stellar-memory --cwd "$PROJECT" scan --offline --quiet --expand --remember
      - name: Fail on what this pull request adds (offline)
        run: |
          stellar-memory --cwd "$PROJECT" scan --offline --quiet
          stellar-memory --cwd "$PROJECT" check --against "$BASE"
      - name: Write the findings as SARIF, and a summary
        if: ${{ !cancelled() }}
        continue-on-error: true
        run: |
          stellar-memory --cwd "$PROJECT" check --against "$BASE" --format sarif > "$RUNNER_TEMP/findings.sarif" || true
          stellar-memory --cwd "$PROJECT" impact "$BASE" >> "$GITHUB_STEP_SUMMARY" || true
          stellar-memory --cwd "$PROJECT" resume | sed 's/^/    /' >> "$GITHUB_STEP_SUMMARY"
      - name: Show the findings beside the code
        if: ${{ !cancelled() }}
        continue-on-error: true # code scanning may be turned off
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: ${{ runner.temp }}/findings.sarif
          category: @NAME@

  # This job reads the network, which can be down or reset, so it never blocks a merge.
  drift:
    runs-on: ubuntu-latest
    continue-on-error: true
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # an upgrade is compared with the commit that is deployed
          submodules: recursive
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Install stellar-memory
        continue-on-error: true
        run: pip install "${SOURCE:?Set the repository variable STELLAR_MEMORY_SOURCE to a git URL of stellar-memory}"
      # Build your contracts here (`stellar contract build`): with no local Wasm there is no code to compare.
      - name: Compare the deployments with the tree
        id: compare
        continue-on-error: true
        run: |
          stellar-memory --cwd "$PROJECT" scan --quiet
          stellar-memory --cwd "$PROJECT" check --fail-on drift,abi
      - if: steps.compare.outcome == 'failure'
        run: echo "::warning::A deployment differs from the tree, or none could be compared. See the step above."
