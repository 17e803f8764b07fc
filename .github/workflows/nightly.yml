name: Nightly

on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:

permissions:
  contents: read

concurrency: nightly

jobs:
  lab:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        run: [locked, newest, cross-sdk]
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-node@v7
        with:
          node-version: 26
      - uses: actions/setup-python@v7
        if: matrix.run == 'cross-sdk'
        with:
          python-version-file: .python-version
      - uses: actions/setup-go@v7
        if: matrix.run == 'cross-sdk'
        with:
          go-version-file: sdks/go/go.mod
          cache-dependency-path: sdks/go/*.sum
      - name: Restore the last night's results
        uses: actions/cache/restore@v6
        with:
          path: site/${{ matrix.run }}
          key: nightly-${{ matrix.run }}-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: nightly-${{ matrix.run }}-
      - if: matrix.run == 'newest'
        run: npm run sdks:newest
      - if: matrix.run != 'cross-sdk'
        run: .ci/nightly compose ${{ matrix.run }}
      - if: matrix.run == 'cross-sdk'
        run: .ci/nightly cross-sdk
      - if: ${{ !cancelled() }}
        uses: actions/cache/save@v6
        with:
          path: site/${{ matrix.run }}
          key: nightly-${{ matrix.run }}-${{ github.run_id }}-${{ github.run_attempt }}
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: results-${{ matrix.run }}
          path: site
          overwrite: true

  spec-drift:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/checkout@v7
        with:
          repository: modelcontextprotocol/modelcontextprotocol
          path: .spec
          sparse-checkout: schema
          persist-credentials: false
      - uses: actions/setup-node@v7
        with:
          node-version: 26
      - run: npm ci --ignore-scripts
      - run: npm run check:spec -- .spec/schema

  # A night with a regression is published too: that is when the page is needed.
  publish:
    needs: lab
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: read
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.pages.outputs.page_url }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v8
        with:
          pattern: results-*
          merge-multiple: true
          path: site
      - run: .ci/nightly index
      - uses: actions/upload-pages-artifact@v5
        with:
          path: site
      - id: pages
        uses: actions/deploy-pages@v5
