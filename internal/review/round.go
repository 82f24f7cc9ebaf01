package review

import (
	"cmp"
	"context"
	"strings"

	"twofold/internal/change"
	"twofold/internal/event"
	"twofold/internal/issue"
	"twofold/internal/prompt"
	"twofold/internal/protocol"
	"twofold/internal/session"
	"twofold/internal/text"
	"twofold/internal/triage"
)

// round is one pass over one commit. Nothing of it is in the state until it ends:
// a resumed round is worked out again from its stored answers.
type round struct {
	*Loop
	number int
	// delta says that change holds only what is new since the last round.
	delta  bool
	change change.Change
	kind   protocol.TargetType
	job    prompt.Setting

	findings []*issue.Finding
	// examinable leaves out what a person has dismissed: nobody is asked about that again.
	examinable []*issue.Finding
	holding    map[string]bool
	qaAnswer   *protocol.QAAnswer
}

func (l *Loop) round(ctx context.Context) error {
	r := &round{Loop: l, number: l.state.Rounds + 1, delta: l.state.Reviewed != ""}
	if err := r.prepare(ctx); err != nil {
		return err
	}
	r.enter(event.PhaseReview, r.number)
	judges := []func() error{func() error { return r.review(ctx) }}
	if r.hasQA() {
		judges = append(judges, func() error { return r.qa(ctx) })
	}
	if err := r.in.ReadOnly(ctx, func() error { return session.Together(len(judges), judges...) }); err != nil {
		return err
	}
	for _, step := range []func(context.Context) error{r.examine, r.reply, r.prove} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	return r.settle()
}

func (r *round) prepare(ctx context.Context) (err error) {
	if r.hasQA() {
		if err := r.in.SetUp(ctx); err != nil {
			return err
		}
	}
	span := change.Span{From: r.state.From, To: r.in.Head(), Paths: r.state.Paths, Base: r.Run.Base}
	if r.delta {
		r.change, err = change.LoadSince(ctx, r.in.Dir, span, r.state.Reviewed)
	} else {
		r.change, err = change.Load(ctx, r.in.Dir, span)
	}
	if err != nil {
		return err
	}
	shown := r.change.Shown()
	r.View(func() {
		r.state.Type = cmp.Or(r.state.Type, change.TypeOf(shown))
		if r.state.Team == nil {
			r.state.Team = change.TeamFor(r.state.Type, shown, r.Run.Task != "")
		}
		if len(r.Run.Config.Focus) > 0 {
			r.state.Team = r.Run.Config.Focus
		}
	})
	if r.kind = r.state.Type; !r.state.TypeGiven && change.HasCode(shown) {
		r.kind = protocol.TypeCode
	}
	r.job = r.setting(ctx, r.kind, r.change.Files)
	return nil
}

// answered returns the findings with all that has been said about them so far.
func (r *round) answered() []issue.Finding {
	findings := make([]issue.Finding, len(r.findings))
	for i, finding := range r.findings {
		findings[i] = *finding
	}
	return findings
}

func (r *round) rules() triage.Rules {
	rules := triage.Rules{FixMinor: r.Run.Config.FixMinor, Agents: [2]string{r.seat(issue.First).Agent(), r.seat(issue.Second).Agent()}}
	for _, earlier := range r.allIssues() {
		rules.Earlier = append(rules.Earlier, earlier.ID)
	}
	return rules
}

// settle triages the round and enters it in the state.
func (r *round) settle() error {
	earlier := r.Run.Issues
	err := r.Update(func() {
		r.Run.Issues = triage.Carry(earlier, triage.Triage(r.answered(), r.rules()), r.stage, r.holding)
		if !r.delta && r.number > 1 || r.state.NotReviewed == nil {
			r.state.NotReviewed = map[string]string{}
		}
		for file, why := range r.change.LeftOut {
			r.state.NotReviewed[file] = string(why)
		}
		r.state.Rounds, r.state.Reviewed, r.state.Judging, r.state.Proofs = r.number, r.in.Head(), "", nil
		if r.qaAnswer != nil {
			gate := &r.Run.Gate
			if gate.QA, gate.QAOpen = r.qaAnswer, r.qaAnswer.Status != protocol.Pass; gate.QAOpen {
				gate.Caught = append(gate.Caught, r.qaAnswer.Issues...)
			}
		}
	})
	if err != nil {
		return err
	}
	if r.qaOpen() {
		r.Say("QA failed the change: " + r.qaAnswer.Summary)
	} else if r.qaAnswer != nil && len(r.qaAnswer.Issues) > 0 {
		r.Warn("QA passed the change, yet listed: " + text.Line(strings.Join(r.qaAnswer.Issues, "; "), 1000))
	}
	for i, settled := range r.Run.Issues {
		if i >= len(earlier) || earlier[i].State != settled.State {
			r.Emit(event.Settled{Issue: settled})
		}
	}
	return r.writeRoundFiles()
}
