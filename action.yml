name: Twofold review
description: Have Claude Code and Codex review a pull request blind, and cross-examine each other's findings.

inputs:
  anthropic-api-key:
    description: The key for Claude Code. If empty, Claude Code uses what the job's environment gives it.
    default: ""
  openai-api-key:
    description: The key for Codex. If empty, Codex uses what the job's environment gives it.
    default: ""
  fail-on:
    description: Fail on an open or disputed issue of this severity or worse (minor, medium, high or critical).
    default: high
  base:
    description: The branch to compare with. If empty, or with comment, the pull request's base branch.
    default: ""
  budget:
    description: US dollars after which no more calls are made, and the step fails.
    default: ""
  config:
    description: Twofold settings as TOML text, in place of the base's .twofold.toml.
    default: ""
  install-clis:
    description: Install the pinned Claude Code and Codex. If false, those on the runner's PATH are used.
    default: "true"
  comment:
    description: Post the review on the pull request. The job needs the pull-requests write permission.
    default: "false"
  upload-sarif:
    description: Send the issues to code scanning. The job needs the security-events write permission, and a private repository needs Code Security.
    default: "false"

outputs:
  outcome:
    description: How the review ended. Only clean and findings mean that it was completed.
    value: ${{ steps.review.outputs.outcome }}
  result-file:
    description: The path of the JSON result.
    value: ${{ steps.review.outputs.result-file }}
  sarif-file:
    description: The path of the SARIF report. Empty unless a review was made and completed.
    value: ${{ steps.review.outputs.sarif-file }}

# Inputs reach the scripts as variables only: an expression in `run` would be read as shell.
runs:
  using: composite
  steps:
    # From v6 it ignores the toolchain that the checkout's go.mod asks for.
    - uses: actions/setup-go@v6
      with:
        go-version: stable
        cache: false

    - name: Install Twofold and the agent CLIs
      shell: bash
      run: '"$GITHUB_ACTION_PATH/action/install.sh"'
      env:
        INPUT_INSTALL_CLIS: ${{ inputs.install-clis }}

    - name: Review
      id: review
      shell: bash
      run: '"$GITHUB_ACTION_PATH/action/review.sh"'
      env:
        INPUT_ANTHROPIC_API_KEY: ${{ inputs.anthropic-api-key }}
        INPUT_OPENAI_API_KEY: ${{ inputs.openai-api-key }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_BUDGET: ${{ inputs.budget }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_COMMENT: ${{ inputs.comment }}
        PULL_NUMBER: ${{ github.event.pull_request.number }}
        JOB_TOKEN: ${{ inputs.comment == 'true' && github.token || '' }}

    # Findings fail the step above, and are uploaded all the same.
    - if: ${{ !cancelled() && inputs.upload-sarif == 'true' && steps.review.outputs.sarif-file != '' }}
      uses: github/codeql-action/upload-sarif@v4
      with:
        sarif_file: ${{ steps.review.outputs.sarif-file }}
        category: twofold
