//go:build clis

package realcli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"twofold/internal/issue"
	"twofold/internal/protocol"
	"twofold/internal/result"
	"twofold/internal/testkit/modelserver"
)

const (
	sumSource = `package series

// SumTo adds the numbers from 1 to n.
func SumTo(n int) (sum int) {
	for i := 1; i < n; i++ {
		sum += i
	}
	return sum
}
`
	sumTest = `package series

import "testing"

func TestSumToIncludesN(t *testing.T) {
	if got := SumTo(3); got != 6 {
		t.Errorf("SumTo(3) = %d, want 6", got)
	}
}
`
	realFailure = "SumTo(3) = 3, want 6"
)

func offByOne(r *modelserver.Request) modelserver.Reply {
	switch {
	case isSecondRound(r):
		return fixHolds(r)
	case isFirstReview(modelserver.OpenAI)(r):
		return raise(protocol.Finding{
			Title: "SumTo leaves out n", Severity: protocol.High, File: "sum.go", Line: 5, Detail: "The loop ends early.", Fix: "Loop while i <= n.", FixKind: protocol.Trivial,
		})
	case r.Role == protocol.RoleReview:
		return raise()
	case r.Role == protocol.RoleQA:
		return passes()
	case r.Role == protocol.RoleExamine && r.Has(realFailure):
		// Only a real run of go test can have printed that.
		return verdict(r, protocol.Confirm, protocol.High)
	case r.Role == protocol.RoleExamine:
		return verdict(r, protocol.Refute, protocol.Minor)
	case r.Role == protocol.RoleReply:
		return modelserver.Answer(protocol.ReplyAnswer{Replies: []protocol.Reply{{ID: askedID(r), Stance: protocol.Maintain, Reason: "Try 3."}}})
	case isProver(r):
		return r.Next(modelserver.WriteFile("sum_test.go", sumTest), done("SumTo(3) should be 6."))
	case isFixer(r):
		return r.Next(modelserver.ReadFile("sum.go"), modelserver.WriteFile("sum.go", strings.Replace(sumSource, "i < n", "i <= n", 1)), done("Include n."))
	}
	return r.Next(modelserver.WriteFile("sum.go", sumSource), done("Add SumTo."))
}

func TestAnOffByOneIsDisputedProvedFixedAndMerged(t *testing.T) {
	s := newStage(t, map[string]string{
		"go.mod": "module series\n\ngo 1.22\n", "doc.go": "package series\n", ".twofold.toml": `focus = ["tests"]`,
	}, offByOne)
	// A build cache of the tests' own saves compiling the standard library each time.
	cache, err := os.UserCacheDir()
	if err != nil {
		t.Fatal(err)
	}
	for _, configDir := range []string{".config", "Library/Application Support"} {
		s.machine.WriteHome(configDir+"/go/env", "GOCACHE="+filepath.Join(cache, "twofold-tests", "go-build")+"\n")
	}
	told := s.Twofold(result.Clean, "run", "Add SumTo", "--planner", "never")

	if len(told.Issues) != 1 || told.Issues[0].State != issue.Fixed || told.Issues[0].Proof == nil || !strings.Contains(told.Issues[0].Proof.Output, realFailure) {
		t.Fatalf("the issues are %+v", told.Issues)
	}
	if !told.Merged || len(told.Checks) != 1 || told.Checks[0].Command != "go test ./..." || !told.Checks[0].Passed {
		t.Errorf("merged %t, with the checks %+v", told.Merged, told.Checks)
	}
	if s.Git("show", "HEAD:sum_test.go") != strings.TrimSpace(sumTest) || !strings.Contains(s.Git("show", "HEAD:sum.go"), "i <= n") {
		t.Error("the merge lacks the test or the fix")
	}
	if provers := s.server.Matching(isProver); len(provers) == 0 || provers[0].API != modelserver.OpenAI {
		t.Error("the side that raised the finding did not write the test")
	}
	s.wantTidy(t, "")
}
