package claude

import (
	"strings"
	"testing"

	"twofold/internal/agent/stream"
)

func TestWhichVariablesReroute(t *testing.T) {
	env := stream.Env{"CLAUDE_CODE_USE_BEDROCK": "1", "AWS_REGION": "here", "ANTHROPIC_BASE_URL": "mine"}
	for assignment, want := range map[string]bool{
		"ANTHROPIC_BASE_URL=theirs": true, "ANTHROPIC_CUSTOM_HEADERS=X: y": true, "https_proxy=theirs": true,
		"CLAUDE_CODE_USE_BEDROCK=0": true, "CLAUDE_CODE_USE_VERTEX=1": true, "AWS_REGION=there": true, "AWS_PROFILE=client": true,
		"ANTHROPIC_BASE_URL=mine": false, "CLAUDE_CODE_USE_BEDROCK=true": false, "CLAUDE_CODE_USE_VERTEX=0": false,
		"CLOUD_ML_REGION=there": false, "CLAUDE_CODE_USE_POWERSHELL_TOOL=1": false, "DATABASE_URL=x": false,
	} {
		if name, value, _ := strings.Cut(assignment, "="); reroutes(env, name, value) != want {
			t.Errorf("%s: want %t", assignment, want)
		}
	}
}
