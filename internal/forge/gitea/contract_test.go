package gitea_test

import (
	"os"
	"testing"

	"twofold/internal/testkit/forgetest"
	"twofold/internal/testkit/forgetest/giteatest"
)

func TestMain(m *testing.M) {
	code := m.Run()
	giteatest.Stop()
	os.Exit(code)
}

func TestContract(t *testing.T) {
	t.Parallel()
	forgetest.Contract(t, giteatest.New)
}
