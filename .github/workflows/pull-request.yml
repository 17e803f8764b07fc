name: Pull request

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

concurrency:
  group: checks-${{ github.ref }}
  cancel-in-progress: true

jobs:
  checks:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      # Pinned, so that a change to the specification fails the nightly run and not an unrelated pull request.
      - uses: actions/checkout@v7
        with:
          repository: modelcontextprotocol/modelcontextprotocol
          ref: b0f60ba5409db7a6582440a7b473cc0398890f15
          path: .spec
          sparse-checkout: schema
          persist-credentials: false
      - uses: actions/setup-node@v7
        with:
          node-version: 26
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version
      - uses: actions/setup-go@v7
        with:
          go-version-file: sdks/go/go.mod
          cache-dependency-path: sdks/go/*.sum
      - uses: mamba-org/setup-micromamba@v3
      - run: .ci/run
        env:
          MCP_SPEC_DIR: .spec/schema

  action:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-node@v7
        with:
          node-version: 26
      - uses: ./
        with:
          lab: test/package/healthy.yaml
