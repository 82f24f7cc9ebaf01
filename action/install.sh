#!/usr/bin/env bash
# Builds Twofold, and installs the agent CLIs, into $RUNNER_TEMP/twofold.
# Nothing here runs in the checkout, where go and npm would obey the pull request's go.work and .npmrc.
set -euo pipefail

claude=@anthropic-ai/claude-code@2.1.358
codex=@openai/codex@0.177.3

install_clis=${INPUT_INSTALL_CLIS:-true}
if [[ $install_clis != true && $install_clis != false ]]; then
  echo "::error title=Twofold::install-clis must be true or false."
  exit 1
fi

tools=${RUNNER_TEMP:?}/twofold
mkdir -p "$tools/bin"

cd "$(dirname "${BASH_SOURCE[0]}")/.."
GOWORK=off CGO_ENABLED=0 go build -buildvcs=false -o "$tools/bin/twofold" ./cmd/twofold

if [[ $install_clis == false ]]; then
  exit 0
fi

# The runner's own Node.js: actions/setup-node runs yarn in the checkout, and a .yarnrc can name any program.
cd "$tools"
if ! command -v npm >/dev/null; then
  echo "::error title=Twofold::The agent CLIs need npm. Install Node.js before the checkout, or set install-clis: false."
  exit 1
fi
npm install --prefix . --ignore-scripts --no-audit --no-fund "$claude" "$codex"
# The one install script that is needed: it puts Claude Code's native binary in place.
node node_modules/@anthropic-ai/claude-code/install.cjs
ln -sf ../node_modules/.bin/claude ../node_modules/.bin/codex bin/
