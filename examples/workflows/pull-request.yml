# Copy to .github/workflows/. It needs no AWS credentials, and runs none of the repository's code.
name: Audit

on:
  pull_request:
  push:
    branches: [main] # Code scanning compares a pull request with its base.

permissions: {}

jobs:
  audit:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      actions: read # For the upload, in a private repository.
      contents: read
      security-events: write
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # Secrets are looked for in history.
          persist-credentials: false
      - uses: takeover/takeover@v0.1.0
        with:
          args: |
            audit
            --offline
            --no-write
            --format=sarif
            --output=${{ runner.temp }}/takeover.sarif
      - uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: ${{ runner.temp }}/takeover.sarif
          category: takeover-offline
