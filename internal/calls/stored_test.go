package calls_test

import (
	"os"
	"testing"

	"twofold/internal/calls"
	"twofold/internal/config"
	"twofold/internal/issue"
	"twofold/internal/prompt"
	"twofold/internal/protocol"
	"twofold/internal/run"
	"twofold/internal/store"
)

func TestAnAnswerIsReusedOnlyForTheSameSeatModelAndInput(t *testing.T) {
	for name, c := range map[string]struct {
		edit   func(*calls.Question)
		reused bool
	}{
		"nothing":           {func(*calls.Question) {}, true},
		"the label":         {func(q *calls.Question) { q.Label = "other" }, true},
		"Twofold's wording": {func(q *calls.Question) { q.Prompt.Text = "Please. " + q.Prompt.Text }, true},
		"the checks hinted": {func(q *calls.Question) { setFix(q, prompt.Fix{Issues: issueWith(""), Checks: []string{"make"}}) }, true},
		"the skill": {func(q *calls.Question) {
			setFix(q, prompt.Fix{Issues: issueWith(""), Skill: &prompt.Skill{Body: "Go slowly."}})
		}, true},
		"the agent":         {func(q *calls.Question) { q.Seat = "codex:opus" }, false},
		"the model":         {func(q *calls.Question) { q.Seat = "claude:sonnet" }, false},
		"the role":          {func(q *calls.Question) { q.Role = protocol.RoleCode }, false},
		"the input":         {func(q *calls.Question) { q.Input.Files = []string{"api.go"} }, false},
		"the shared diff":   {func(q *calls.Question) { q.Shared = prompt.Render(prompt.Review{Diff: "+new"}) }, false},
		"the prompt's data": {func(q *calls.Question) { setFix(q, prompt.Fix{Issues: issueWith(""), Conflicts: []string{"api.go"}}) }, false},
		"the instruction":   {func(q *calls.Question) { setFix(q, prompt.Fix{Issues: issueWith("use a ring")}) }, false},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			q := w.question("fix-1")
			first := w.summary(t, q)
			w.restart(t)
			c.edit(&q)
			if reused := w.summary(t, q) == first; reused != c.reused {
				t.Errorf("reused: %t", reused)
			}
		})
	}
}

func TestAnotherProgramInTheSameSeatIsAskedAgain(t *testing.T) {
	w := newWorld(t)
	ok(t, w.call(t.Context(), "fix-1"))
	settings := config.Default()
	settings.Checks = []string{"make"}
	ok(t, w.owner.Apply(run.Configured{Config: settings}))
	ok(t, w.call(t.Context(), "fix-1"))
	w.wantPaid(t, 1, 1)
	settings.Agents["claude"] = config.Agent{Kind: config.KindCommand, Command: []string{"other"}}
	ok(t, w.owner.Apply(run.Configured{Config: settings}))
	ok(t, w.call(t.Context(), "fix-1"))
	w.wantPaid(t, 2, 2)
}

func TestADecisionReachesTheAgentAndMakesTheQuestionANewOne(t *testing.T) {
	w := newWorld(t)
	unexamined := issue.Finding{ID: "f1", Side: issue.First, Finding: protocol.Finding{Title: "Slow", Severity: protocol.High}}
	ok(t, w.owner.Apply(run.RoundBegan{}, run.RoundEnded{Findings: []issue.Finding{unexamined}, QA: &protocol.QAAnswer{}}))
	ok(t, w.call(t.Context(), "fix-1"))
	ok(t, w.owner.Apply(run.Decided{Issue: "1", Decision: issue.Decision{Action: issue.Dismiss}}))
	ok(t, w.call(t.Context(), "fix-1"))
	w.wantPaid(t, 2, 2)
	last := w.agent.requests[len(w.agent.requests)-1].Input
	if last.Task != "Build it" || len(last.Decisions) != 1 || !last.Decisions[0].Dismissed {
		t.Errorf("the agent was given %+v", last)
	}
}

func TestATaskThatIsNotUTF8IsTheSameOnceStored(t *testing.T) {
	w := newWorldWithTask(t, "Caf\xe9 \x00")
	for range 2 {
		q := w.question("fix-1")
		setFix(&q, prompt.Fix{Setting: prompt.Setting{Task: w.owner.Run().Task()}})
		w.summary(t, q)
		w.restart(t)
	}
	w.wantPaid(t, 1, 1)
}

func TestSwappedSeatsAskAgainAndKeepBothAnswers(t *testing.T) {
	w := newWorld(t)
	ask := func(key string, seat config.Seat, want string) {
		t.Helper()
		q := w.question(key)
		q.Seat = seat
		if got := w.summary(t, q); got != want {
			t.Errorf("%s in %s: got %q, want %q", seat, key, got, want)
		}
	}
	for range 2 {
		ask("first", "claude", "call 1")
		ask("second", "codex", "call 2")
		ask("first", "codex", "call 3")
		ask("second", "claude", "call 4")
		w.restart(t)
	}
	w.wantPaid(t, 4, 4)
	answersOf := map[string]int{}
	for _, call := range w.owner.Run().Calls() {
		answersOf[call.Agent]++
	}
	if answersOf["claude"] != 2 || answersOf["codex"] != 2 {
		t.Errorf("the calls are on record as %v", answersOf)
	}
}

func TestAFailedCallStaysOnRecordUnderItsOwnSeat(t *testing.T) {
	w := newWorld(t)
	w.agent.answers = []string{"prose", "more prose"}
	q := w.question("fix-1")
	if _, err := w.caller.Work(t.Context(), q); err == nil {
		t.Fatal("prose was taken for an answer")
	}
	q.Seat = "codex"
	w.summary(t, q)
	got := w.owner.Run().Calls()
	if len(got) != 2 || got[0].Agent != "claude:opus" || got[0].Usage.USD != 2 || got[1].Agent != "codex" || got[1].Usage.USD != 1 {
		t.Errorf("got %+v", got)
	}
}

func TestALostWorktreeVoidsOnlyTheAnswersOfThoseWhoWrite(t *testing.T) {
	w := newWorld(t)
	for _, losses := range []int{0, 1, 1} {
		w.place.losses = losses
		ok(t, w.call(t.Context(), "fix-1"))
		ok(t, w.askQA(t.Context(), "claude"))
	}
	w.wantPaid(t, 3, 3)
}

func TestADamagedAnswerIsAskedForAgain(t *testing.T) {
	w := newWorld(t)
	ok(t, w.call(t.Context(), "fix-1"))
	ok(t, os.Truncate(w.owner.CallDir("fix-1").File(store.AnswerFile), 10))
	ok(t, w.call(t.Context(), "fix-1"))
	w.wantPaid(t, 2, 2)
}

// dyingJournal loses the write that would close a call's record, as a kill just before it does.
type dyingJournal struct{ *store.Owner }

func (j dyingJournal) Apply(changes ...run.Change) error {
	if _, closes := changes[0].(run.CallEnded); closes {
		return nil
	}
	return j.Owner.Apply(changes...)
}

func TestAnAnswerStoredJustBeforeAKillIsUsedAndCountedOnce(t *testing.T) {
	w := newWorld(t)
	w.caller.Journal = dyingJournal{w.owner}
	ok(t, w.call(t.Context(), "fix-1"))
	w.wantPaid(t, 1, 0)
	for range 2 {
		w.restart(t)
		ok(t, w.call(t.Context(), "fix-1"))
		w.wantPaid(t, 1, 1)
	}
}

func TestAnAnswerThatTheStateDoesNotKnowIsUsedAndCounted(t *testing.T) {
	earlier := newWorld(t)
	ok(t, earlier.call(t.Context(), "fix-1"))
	// As when a person has gone back to an older state.
	w := newWorld(t)
	ok(t, os.CopyFS(string(w.owner.CallDir("fix-1")), os.DirFS(string(earlier.owner.CallDir("fix-1")))))
	ok(t, w.call(t.Context(), "fix-1"))
	w.wantPaid(t, 0, 1)
}

// Stored answers hold this hash. If it changes, every stopped run pays for its calls again.
func TestTheHashOfAQuestionNeverChanges(t *testing.T) {
	const hash = "cb4b4249817d27a42b504c5b4cb7ce45b333dab87091fe8d234ee619b1d3006b"
	w := newWorld(t)
	ok(t, w.call(t.Context(), "fix-1"))
	receipt, err := w.owner.CallDir("fix-1").Receipt()
	ok(t, err)
	if receipt.Seat != "claude:opus" || receipt.Question != hash {
		t.Errorf("got the seat %s and the hash %s", receipt.Seat, receipt.Question)
	}
}
