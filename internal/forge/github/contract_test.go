package github_test

import (
	"testing"

	"twofold/internal/testkit/forgetest"
	"twofold/internal/testkit/forgetest/githubtest"
)

func TestContract(t *testing.T) {
	t.Parallel()
	forgetest.Contract(t, githubtest.New)
}
