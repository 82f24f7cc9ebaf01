package action

import (
	"strings"
	"testing"
)

// recordTwofold stands in for a review that has nothing to read, and keeps what it was given.
func (j *job) recordTwofold() {
	j.standIn("twofold", `echo "$*" >"$FAKE_DIR/arguments"; env >"$FAKE_DIR/twofold.env"
printf 'url=https://github.com/a/b\n' | GIT_TERMINAL_PROMPT=0 git credential fill >"$FAKE_DIR/credential" 2>&1
printf '{\n  "id": "",\n  "outcome": "clean",\n}\n'`)
	j.standIn("gh", `test "$*" = 'auth git-credential get' && printf 'username=x\npassword=%s\n' "$GH_TOKEN"`)
}

func TestCommentReviewsThePullRequestWithTheJobsToken(t *testing.T) {
	j := plainJob(t)
	j.recordTwofold()
	end := j.use(map[string]string{"comment": "true", "base": "trunk"})
	if got := read(j.path("arguments")); !end.passed || got != "review --no-fix --json --fail-on=high --pr=1 --comment --allow-empty\n" {
		t.Errorf("passed = %t, with the arguments %q", end.passed, got)
	}
	env := read(j.path("twofold.env"))
	j.wantIn("Twofold's environment", env, "GH_TOKEN="+jobToken+"\n")
	j.wantIn("what git signs in with", read(j.path("credential")), "password="+jobToken)
	if strings.Count(env+end.log+end.summary, jobToken) != 1 {
		t.Error("the token is in another variable too, or was printed")
	}
}

func TestNothingIsPostedUnasked(t *testing.T) {
	j := plainJob(t)
	j.recordTwofold()
	j.use(nil)
	given := read(j.path("arguments")) + read(j.path("twofold.env"))
	j.wantIn("the arguments", given, "--base=")
	for _, unwanted := range []string{"--comment", "--pr", jobToken} {
		if strings.Contains(given, unwanted) {
			t.Errorf("Twofold was given %s", unwanted)
		}
	}
}

func TestCommentNeedsAPullRequest(t *testing.T) {
	j := plainJob(t)
	j.pullNumber = ""
	end := j.use(map[string]string{"comment": "true"})
	j.wantEnding(end, "failed")
	j.wantIn("the summary", end.summary, "no pull request to comment on")
}
