#!/usr/bin/env bash
# Reviews the checkout in the current directory, and writes the job summary, the reports and the step's outputs.
# It exits 0 only if the review was completed and left nothing from the chosen severity up, or had nothing to read.
set -euo pipefail

PATH=${RUNNER_TEMP:?}/twofold/bin:$PATH
reports=$(mktemp -d "$RUNNER_TEMP/twofold-reports.XXXXXX")
result=$reports/result.json
log=$reports/log.txt
summary=${GITHUB_STEP_SUMMARY:-$reports/summary.md}

output() { printf '%s=%s\n' "$1" "$2" >>"${GITHUB_OUTPUT:-$reports/outputs.txt}"; }

# fail takes fixed text only, since the runner obeys commands in the log.
fail() {
  echo "::error title=Twofold::$1"
  exit 1
}

# not_reviewed ends a step that has no run to show.
not_reviewed() {
  printf '# Twofold did not review this change\n\n%s\n' "$1" >>"$summary"
  if [[ -s $log ]]; then
    { echo && tail -n 40 "$log" | sed 's/^/    /'; } >>"$summary"
  fi
  output outcome failed
  fail "$1"
}

# field prints a top-level word of the JSON result. Not every runner has jq.
field() { sed -n "s/^  \"$1\": \"\([a-z0-9-]*\)\",\$/\1/p" "$result"; }

# turn_hooks_off sets no_hooks to the arguments that keep git from running any hook, in a folder or in its config.
turn_hooks_off() {
  local key
  no_hooks=(-c core.hooksPath=/dev/null -c core.fsmonitor=false)
  while IFS= read -r -d '' key; do
    no_hooks+=("--config-env=${key%.event}.enabled=TWOFOLD_FALSE")
  done < <(git config -z --name-only --get-regexp '^hook\..*\.event$')
}

# find_base sets base to the given branch, and fetches whatever the checkout lacks to find the merge base with it.
find_base() {
  local branch=$1 shallow depth=()
  branch=${branch#refs/heads/}
  # In full, or a tag called origin/main would win.
  base=refs/remotes/origin/$branch
  git check-ref-format "$base" ||
    not_reviewed "There is no base branch. Run on pull_request, or give a branch's name as the base input."
  shallow=$(git rev-parse --is-shallow-repository) ||
    not_reviewed "There is no checkout. Run actions/checkout first, with fetch-depth: 0."
  if [[ $shallow == true ]]; then
    depth=(--unshallow)
  elif git show-ref --quiet --verify "$base"; then
    return
  fi
  turn_hooks_off
  GIT_TERMINAL_PROMPT=0 TWOFOLD_FALSE=false git "${no_hooks[@]}" fetch --quiet --no-tags --no-recurse-submodules \
    ${depth[@]+"${depth[@]}"} origin "+refs/heads/$branch:$base" ||
    not_reviewed "The base branch could not be fetched. Give actions/checkout fetch-depth: 0, and check the branch's name."
}

# use_job_token gives the token to gh, and through gh to git, since the checkout should have kept no credentials.
use_job_token() {
  local count=${GIT_CONFIG_COUNT:-0}
  if [[ -n ${JOB_TOKEN:-} ]]; then
    export GH_TOKEN=$JOB_TOKEN
  fi
  export "GIT_CONFIG_KEY_$count=credential.${GITHUB_SERVER_URL:-https://github.com}.helper"
  export "GIT_CONFIG_VALUE_$count=!gh auth git-credential"
  export GIT_CONFIG_COUNT=$((count + 1))
}

# tell_nothing_to_review writes the summary of a result that has no run. The JSON's escapes keep each file on its line.
tell_nothing_to_review() {
  printf '# Twofold had nothing to review\n\nNo changed file is one that a reviewer can read, so nobody has signed off.\n\n'
  sed -n '/^  "not_reviewed_why": {$/,/^  }/{/^    /p;}' "$result"
}

arguments=(review --no-fix --json "--fail-on=${INPUT_FAIL_ON:-high}")
if [[ ${INPUT_COMMENT:-} == true ]]; then
  [[ ${PULL_NUMBER:-} =~ ^[0-9]+$ ]] ||
    not_reviewed "There is no pull request to comment on. Run on pull_request, or leave out the comment input."
  use_job_token
  # Twofold finds the pull request's base itself, but needs the history that a shallow checkout lacks.
  find_base "${GITHUB_BASE_REF:-}"
  arguments+=("--pr=$PULL_NUMBER" --comment --allow-empty)
else
  find_base "${INPUT_BASE:-${GITHUB_BASE_REF:-}}"
  arguments+=("--base=$base")
  # A checkout of the base itself, as on pull_request_target, is empty too, and must not pass.
  if ! git merge-base --is-ancestor HEAD "$base"; then
    arguments+=(--allow-empty)
  fi
fi
if [[ -n ${INPUT_BUDGET:-} ]]; then
  arguments+=("--budget=$INPUT_BUDGET")
fi
if [[ -n ${INPUT_CONFIG:-} ]]; then
  # It may hold keys, so it stays apart from the reports.
  config=$(mktemp "$RUNNER_TEMP/twofold-config.XXXXXX")
  trap 'rm -f "$config"' EXIT
  printf '%s\n' "$INPUT_CONFIG" >"$config"
  arguments+=("--config=$config")
fi
if [[ -n ${INPUT_ANTHROPIC_API_KEY:-} ]]; then
  export ANTHROPIC_API_KEY=$INPUT_ANTHROPIC_API_KEY
fi
if [[ -n ${INPUT_OPENAI_API_KEY:-} ]]; then
  export CODEX_API_KEY=$INPUT_OPENAI_API_KEY
fi
unset INPUT_CONFIG INPUT_ANTHROPIC_API_KEY INPUT_OPENAI_API_KEY JOB_TOKEN

status=0
twofold "${arguments[@]}" 2>&1 >"$result" </dev/null | tee "$log" || status=$?
output result-file "$result"
run=$(field id)
outcome=$(field outcome)
if [[ -z $run && $status:$outcome == 0:clean ]]; then
  tell_nothing_to_review >>"$summary"
  output outcome clean
  exit 0
fi
if [[ -z $run ]]; then
  not_reviewed "The review did not start, or left no result. The log says why."
fi

twofold show "$run" --format markdown >>"$summary"
output outcome "$outcome"
# An empty SARIF report would close the alerts of earlier reviews.
if [[ $status:$outcome != 0:clean && $status:$outcome != 4:findings ]]; then
  fail "The review was not completed, so it approves nothing. The job summary says why."
fi
twofold show "$run" --format sarif >"$reports/twofold.sarif"
output sarif-file "$reports/twofold.sarif"
echo "The reports are in $reports"
if [[ $outcome == findings ]]; then
  fail "The review left issues at or above the fail-on severity. The job summary has them."
fi
