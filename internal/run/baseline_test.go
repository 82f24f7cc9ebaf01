package run_test

import (
	"testing"

	"twofold/internal/run"
)

var (
	ignoreRed = run.FlagsGiven{Flags: run.Flags{IgnoreRed: true}}
	redOnBoth = run.Checked{Commit: head, Checks: red, Baseline: red}
	excused   = after(unchecked, ignoreRed, redOnBoth)
)

func TestWhichRedChecksGate(t *testing.T) {
	reviewExcused := after(reviewFixed, run.Checked{Commit: newHead, Checks: red, Baseline: red})
	passedExcused := after(round(excused, qaPass), run.Passed{})
	for name, test := range map[string]struct {
		run  run.Run
		want bool
	}{
		"red on the base, with no flag":  {after(unchecked, redOnBoth), true},
		"ignored":                        {excused, false},
		"not yet tried on the base":      {after(unchecked, ignoreRed), true},
		"green on the base":              {after(unchecked, ignoreRed, run.BaseSettled{Checks: green}), true},
		"ignored before a stop":          {after(excused, run.Resumed{}), true},
		"ignored before the base moved":  {after(passedExcused, run.BaseMoved{Base: newBase, Head: newHead}), true},
		"ignored before --red-ok":        {after(excused, run.RedExcused{}), true},
		"red before a review's fixes":    {reviewExcused, false},
		"red there, before a stop":       {after(reviewExcused, run.Resumed{}), true},
		"seen green earlier in a review": {after(newReview, run.Checked{Commit: head, Checks: green}, redOnBoth), true},
	} {
		if got := test.run.Gates(red[0]); got != test.want {
			t.Errorf("%s: gates is %t", name, got)
		}
	}
}

func TestANewRuleJudgesARedCheckAgain(t *testing.T) {
	wantDue(t, "--ignore-red before the fixer is paid", after(checksRed, ignoreRed), run.DueChecks)
	wantDue(t, "--ignore-red with green checks", after(checked, ignoreRed), run.DueNewRound)
	wantDue(t, "--ignore-red again", after(excused, ignoreRed), run.DueNewRound)
	wantDue(t, "--red-ok after a pass", after(round(excused, qaPass), run.Passed{}, run.RedExcused{}), run.DueChecks)
}

func TestWhenTheBaseIsTried(t *testing.T) {
	tried := after(inWeb, run.BaseSettled{Checks: succeeded("npm test")})
	for name, test := range map[string]struct {
		run  run.Run
		red  string
		want bool
	}{
		"a project that no plan named":  {inWeb, "npm test", true},
		"its setup":                     {inWeb, "npm ci", true},
		"its relock":                    {inWeb, "npm install", false},
		"a check that was tried":        {tried, "npm test", false},
		"the setup of that":             {tried, "npm ci", false},
		"a project that the change has": {after(detecting, run.Detected{Head: webCommands}), "npm test", false},
		"a task that is to mend it":     {after(inWeb, run.RedExcused{}), "npm test", false},
		"a configured check":            {unchecked, "make test", false},
		"that with --ignore-red":        {after(unchecked, ignoreRed), "make test", true},
		"a review":                      {reviewFixed, "make test", true},
	} {
		if got := test.run.NeedsBaseline(failed(test.red)); got != test.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}
