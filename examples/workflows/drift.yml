# Copy to .github/workflows/. docs/ci.md sets up the role and the baseline.
name: Drift

on:
  schedule:
    - cron: "17 5 * * 1-5"
  workflow_dispatch:

permissions: {}

concurrency: takeover-drift

jobs:
  drift:
    runs-on: ubuntu-latest
    timeout-minutes: 55 # The role's session lasts an hour.
    permissions:
      contents: read
      id-token: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: hashicorp/setup-terraform@v3
        with:
          # terraform_version: the one that your roots require.
          terraform_wrapper: false # The wrapper changes Terraform's output and exit codes.
      - uses: aws-actions/configure-aws-credentials@v5
        with:
          role-to-assume: ${{ vars.TAKEOVER_ROLE_ARN }}
          aws-region: ${{ vars.AWS_REGION }}
      - uses: takeover/takeover@v0.1.0
        with:
          args: drift --fail-on low --new-only
