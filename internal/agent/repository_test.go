package agent_test

import (
	"slices"
	"testing"

	"twofold/internal/agent"
)

func TestWhatAPatternMatchesInTheCheckoutItMatchesInTheWorktree(t *testing.T) {
	request := agent.Request{Dir: "/tree", Repository: agent.Repository{Checkout: "/work/[app]"}}
	for pattern, want := range map[string][]string{
		"/work/[app]":         {"/tree"},
		"/work/[app]/.env":    {"/tree/.env"},
		`/work/\[app\]/*.pem`: {"/tree/*.pem"},
		"/work/*/.env":        {"/tree/.env"},
		"/work/**/keys/**":    {"/tree/**/keys/**"},
		"/**/work/*/keys":     {"/tree/**/work/*/keys", "/tree/keys"},
		"/work/[app]2/.env":   {},
		"/work":               {},
		":root":               {},
	} {
		if got := request.Twins(pattern); got[0] != pattern || !slices.Equal(got[1:], want) {
			t.Errorf("%s: got %q, want %q after it", pattern, got, want)
		}
	}
}
