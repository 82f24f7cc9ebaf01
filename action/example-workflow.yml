# Copy this to .github/workflows/twofold.yml, and replace OWNER and REF.
name: Twofold

on: pull_request

permissions:
  contents: read
  # pull-requests: write # for comment
  security-events: write # for upload-sarif
  actions: read # for upload-sarif, in a private repository

concurrency:
  group: twofold-${{ github.event.pull_request.number }}
  cancel-in-progress: true

jobs:
  review:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
          persist-credentials: false

      # Ubuntu 24.04 forbids the user namespaces that Codex's sandbox is made of.
      # This lasts until the machine restarts, so think twice on a runner that is used again.
      - name: Let the sandbox start
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0

      - uses: OWNER/twofold@REF
        with:
          anthropic-api-key: ${{ secrets.ANTHROPIC_API_KEY }}
          openai-api-key: ${{ secrets.OPENAI_API_KEY }}
          fail-on: high
          budget: 10
          # comment: true
          # A private repository refuses the upload unless it has Code Security. If yours has, make this true.
          upload-sarif: ${{ !github.event.repository.private }}
