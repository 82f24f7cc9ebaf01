package run_test

import (
	"errors"
	"reflect"
	"testing"
	"time"

	"twofold/internal/config"
	"twofold/internal/git"
	"twofold/internal/issue"
	"twofold/internal/memory"
	"twofold/internal/protocol"
	"twofold/internal/result"
	"twofold/internal/run"
)

// answers pairs what each query gave with what it should have.
type answers map[string]struct{ got, want any }

func (all answers) check(t *testing.T) {
	t.Helper()
	for name, c := range all {
		if !reflect.DeepEqual(c.got, c.want) {
			t.Errorf("%s: got %#v, want %#v", name, c.got, c.want)
		}
	}
}

func found[T any](_ T, exists bool) bool { return exists }

func ids(issues []issue.Issue) (all []string) {
	for _, one := range issues {
		all = append(all, one.ID)
	}
	return all
}

func TestARunTellsHowItWasStarted(t *testing.T) {
	lessons := []memory.Entry{{Text: "Bound every cache"}}
	r := after(run.OfTask(run.TaskOrder{Text: "Build it\nwell", Into: "main"}, "Build it", base),
		run.Configured{Config: config.Default(), File: "/ci.toml"}, run.FlagsGiven{KeepRounds: true},
		run.Started{ID: id, At: noon, Checkout: "/project", WorktreeRoot: "/worktrees", CacheDir: "/cache", Memory: lessons})
	later := noon.Add(time.Hour)
	decidedLater := after(r, run.Saved{At: noon}, run.OwnerGone{}, run.Saved{At: later})
	answers{
		"id":           {r.ID(), id},
		"title":        {r.Title(), "Build it"},
		"task":         {r.Task(), "Build it\nwell"},
		"started":      {r.Started(), noon},
		"updated":      {decidedLater.Updated(), later},
		"driven":       {decidedLater.Driven(), noon},
		"checkout":     {r.Checkout(), "/project"},
		"worktrees":    {r.WorktreeRoot(), "/worktrees"},
		"cache":        {r.CacheDir(), "/cache"},
		"scratch":      {r.ScratchDir(), "/worktrees/a1.scratch"},
		"config file":  {r.ConfigFile(), "/ci.toml"},
		"keeps rounds": {r.KeepsRounds(), true},
		"memory":       {r.Memory(), lessons},
		"branch":       {r.Branch(), git.Branch("twofold/a1")},
		"into":         {r.Into(), git.Branch("main")},
		"base":         {checked.Base(), base},
		"head":         {checked.Head(), head},
		"a note":       {busy.HasNote("earlier"), true},
		"no such note": {busy.HasNote("early"), false},
	}.check(t)
}

func TestWhatFollowsFromTheSubject(t *testing.T) {
	type traits struct {
		subject          run.Subject
		route            run.Route
		origin, trusted  git.ID
		hasChecks, hasQA bool
	}
	of := func(r run.Run) traits {
		return traits{r.Subject(), r.Route(), r.Origin(), r.Trusted(), r.HasChecks(), r.HasQA()}
	}
	noChecks := configured(func(c *config.Config) { c.Checks = nil })
	answers{
		"a task":             {of(checked), traits{run.Task, run.ByMerge, base, base, true, true}},
		"one with no checks": {of(after(checked, noChecks)), traits{run.Task, run.ByMerge, base, base, false, true}},
		"one with no merge":  {of(passedForBranch), traits{run.Task, run.ByBranch, base, base, true, true}},
		"a plan":             {of(planToRead), traits{run.Task, run.ByMerge, base, base, false, false}},
		"a review":           {of(reviewFixed), traits{run.Review, run.ByHandBack, head, base, true, false}},
		"a read-only review": {of(review(run.Target{NoFix: true, Trusted: newBase})), traits{run.ReadOnlyReview, run.ByHandBack, head, newBase, false, false}},
	}.check(t)
}

func TestQueriesOfWorktreesAndSubtasks(t *testing.T) {
	two := task(run.TaskOrder{Subtasks: []protocol.Subtask{{ID: "api"}, {ID: "docs"}}})
	both := after(coding, run.WorktreeWanted{Name: planWorktree, At: base})
	coder, _ := both.Worktree(coderWorktree)
	answers{
		"a record":              {coder, run.Worktree{Name: coderWorktree, Head: base, Made: true}},
		"an unknown record":     {found(both.Worktree("other")), false},
		"the run's own first":   {both.Worktrees()[0].Name, id},
		"the plan's name":       {both.PlanWorktree(), planWorktree},
		"a coder's name":        {both.CoderWorktree(1), coderWorktree},
		"only the coders'":      {both.CoderWorktrees(), []string{coderWorktree}},
		"a path":                {both.PathOf(coderWorktree), "/worktrees/a1.coder1"},
		"one at the path":       {both.HasWorktreeAt("/worktrees/a1.coder1"), true},
		"none at the path":      {both.HasWorktreeAt("/worktrees/a1.coder2"), false},
		"the plan":              {captured.Build().Plan(), subtasks},
		"a subtask":             {captured.Subtask("api").Work, newHead},
		"its number":            {two.SubtaskNumber("docs"), 2},
		"held until committed":  {captured.HoldsSubtask(coderWorktree), true},
		"not held afterwards":   {allCommitted.HoldsSubtask(coderWorktree), false},
		"not held by a review":  {newReview.HoldsSubtask(id), false},
		"a review has no build": {newReview.Build(), run.Build{}},
	}.check(t)
}

func TestQueriesOfIssues(t *testing.T) {
	mixed := round(checked, qaPass, agreed, substantial, refuted)
	second, _ := mixed.Issue("#2")
	none := []string(nil)
	answers{
		"by its id":                   {second.Title, substantial.Title},
		"an unknown id":               {found(mixed.Issue("9")), false},
		"by state":                    {ids(mixed.IssuesIn(issue.StageChange, issue.NeedsDecision)), []string{"3"}},
		"the plan's":                  {ids(planPassed.IssuesOf(issue.StagePlan)), []string{"1"}},
		"the change's":                {ids(planPassed.IssuesOf(issue.StageChange)), none},
		"fixable with a skill":        {ids(mixed.Fixable(true)), []string{"1", "2"}},
		"fixable without":             {ids(mixed.Fixable(false)), []string{"1"}},
		"a dispute is a question":     {ids(mixed.Questions()), []string{"3"}},
		"so is an unguided issue":     {ids(stopped(unguided).Questions()), []string{"1"}},
		"a finished run has none":     {ids(finish(forced).Questions()), none},
		"a side that a seat names":    {after(disputed, take("1", "claude:opus")).Issues()[0].Decision.Side, issue.First},
		"a side that is named as one": {after(disputed, take("1", "SECOND")).Issues()[0].Decision.Side, issue.Second},
		"what triage knows of":        {mixed.TriageRules().Earlier, []string{"1", "2", "3"}},
		"who triage names":            {mixed.TriageRules().Agents, [2]string{"claude", "codex"}},
	}.check(t)
}

func TestQueriesOfTheLoopAndTheGate(t *testing.T) {
	fixingPlan := after(round(planToRead, nil, agreed), run.FixBegan{Issues: []string{"1"}})
	retry := after(checksRed, run.FixBegan{}).Loop(issue.StageChange).Fix
	twice := after(busy, run.CommandsWrote{Appeared: []string{"dist"}})
	answers{
		"the plan's stage":          {planToRead.Stage(), issue.StagePlan},
		"the change's stage":        {checked.Stage(), issue.StageChange},
		"a fix's key":               {fixing.FixKey(issue.StageChange), "fix-1"},
		"that of the plan's fix":    {fixingPlan.FixKey(issue.StagePlan), "plan-fix-1"},
		"the plan's fix moves it":   {valueAt(t, after(fixingPlan, run.FixEnded{Commit: newHead}), "worktrees/1/head"), string(newHead)},
		"and not the run's head":    {after(fixingPlan, run.FixEnded{Commit: newHead}).Head(), base},
		"an unprepared fix":         {fixing.FixIsPrepared(issue.StageChange), false},
		"a prepared fix":            {after(fixing, run.FixPrepared{Start: head}).FixIsPrepared(issue.StageChange), true},
		"red checks take a retry":   {retry.IsRetry(), true},
		"an issue takes none":       {fixing.Loop(issue.StageChange).Fix.IsRetry(), false},
		"red, but not those before": {run.Red([]result.Check{green[0], red[0], {Command: "old", RedBefore: true}}), red},
		"a review's red check":      {reviewFixed.NeedsBaseline(red), true},
		"a review's green check":    {reviewFixed.NeedsBaseline(green), false},
		"a check that was tried":    {after(reviewFixed, run.Checked{Commit: newHead, Checks: green}).NeedsBaseline(red), false},
		"a task's red check":        {unchecked.NeedsBaseline(red), false},
		"documents may go without":  {documentFixed.MayWaiveChecks(), true},
		"locks before a round":      {checked.MayCommitLocks(), true},
		"a file that appeared once": {busy.IsCommandOutput("dist"), false},
		"one that appeared twice":   {twice.IsCommandOutput("dist"), true},
	}.check(t)
}

func TestQueriesOfCalls(t *testing.T) {
	two := after(busy, run.CallBegan{Key: "qa-2"}, run.CallEnded{Key: "qa-2", Usage: protocol.Usage{USD: 2, Tokens: 5}})
	call, _ := two.Call("qa-2")
	isSpent := func(budget float64) bool {
		err := after(two, run.FlagsGiven{Flags: run.Flags{Budget: budget}}).WithinBudget()
		return found(errors.AsType[*run.Stop](err))
	}
	answers{
		"by its key":      {call.Answered, true},
		"an unknown key":  {found(two.Call("qa")), false},
		"in order":        {two.Calls()[1], call},
		"the total":       {two.Spent(), protocol.Usage{USD: 3, Tokens: 5}},
		"no budget":       {isSpent(0), false},
		"a budget left":   {isSpent(3.01), false},
		"a budget just":   {isSpent(3), true},
		"a limited agent": {two.LimitedUntil("claude"), noon},
		"another agent":   {two.LimitedUntil("codex"), time.Time{}},
	}.check(t)
}

func TestTheResultNamesAWorktreeOnlyWhileItIsThere(t *testing.T) {
	made := after(checked, run.WorktreeMade{Name: id})
	answers{
		"made":    {made.Result().Worktree, "/worktrees/a1"},
		"emptied": {after(made, run.WorktreeEmptied{Name: id}).Result().Worktree, ""},
	}.check(t)
}

func TestWritingToAnAnswerLeavesTheRunAlone(t *testing.T) {
	for name, c := range map[string]struct {
		run   run.Run
		write func(run.Run)
	}{
		"config":    {newTask, func(r run.Run) { r.Config().Agents["other"] = config.Agent{} }},
		"worktrees": {newTask, func(r run.Run) { r.Worktrees()[0].Head = newHead }},
		"build":     {subtaskClash, func(r run.Run) { r.Build().Subtasks[0].Conflict.Attempt++ }},
		"plan loop": {planToRead, func(r run.Run) { r.Build().PlanLoop.Rounds++ }},
		"loop":      {fixing, func(r run.Run) { r.Loop(issue.StageChange).Fix.Outdated = true }},
		"gate":      {busy, func(r run.Run) { r.Gate().Appearances["dist"]++ }},
		"delivery":  {landing, func(r run.Run) { r.Delivery().Landing.To = newHead }},
		"issues":    {disputed, func(r run.Run) { r.Issues()[0].State = issue.Fixed }},
		"decisions": {after(disputed, dismissal), func(r run.Run) { r.Decisions()[0].Dismissed = false }},
		"calls":     {busy, func(r run.Run) { r.Calls()[0].Answered = true }},
	} {
		before := encode(t, c.run)
		c.write(c.run)
		if encode(t, c.run) != before {
			t.Errorf("%s: the run has changed", name)
		}
	}
}
