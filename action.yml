name: takeover
description: Audit a Terraform repository and its AWS account.
branding:
  icon: search
  color: blue

inputs:
  args:
    description: The command and its flags, split at spaces; or one argument a line. No shell reads them. If empty, takeover is only put on PATH.
    default: ""
  version:
    description: A release, such as v1.2.3, or "source" to build the action's own commit, which needs Go. By default, the release that the action's tag names.
    default: ""
  working-directory:
    description: Where the command runs.
    default: .
  download-url:
    description: Where releases are, as URL/VERSION/FILE.
    default: https://github.com/takeover/takeover/releases/download
  summary:
    description: Whether the job summary shows what the command printed.
    default: "true"

outputs:
  exit-code:
    description: 0 it ran; 1 it could not run; 2 something reached --fail-on; 3 nothing did, but the run had gaps.
    value: ${{ steps.run.outputs.exit-code }}

runs:
  using: composite
  steps:
    - name: Install takeover
      shell: bash
      env:
        INPUT_VERSION: ${{ inputs.version || github.action_ref }}
        INPUT_DOWNLOAD_URL: ${{ inputs.download-url }}
      run: bash "$GITHUB_ACTION_PATH/action/install.sh"
    - name: Run takeover
      id: run
      if: inputs.args != ''
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_SUMMARY: ${{ inputs.summary }}
      run: bash "$GITHUB_ACTION_PATH/action/run.sh"
