package pipeline

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"twofold/internal/fault"
	"twofold/internal/plan"
	"twofold/internal/result"
	"twofold/internal/run"
	"twofold/internal/text"
)

// maxPlanFileBytes leaves room for the largest task, as the one subtask of its plan.
const maxPlanFileBytes = MaxTaskBytes + 64<<10

// Approve goes on with the plan that waits, as it stands in its file. An error means that the run is as it was.
func (p Project) Approve(ctx context.Context, prefix string, with Resumption) (none result.Result, err error) {
	owner, err := p.own(ctx, prefix, func(r run.Run) bool { return r.Build().Approval == run.ApprovalWaiting || isApprovedAndCutOff(r) })
	if err != nil {
		return none, err
	}
	defer owner.Release()
	stopped := owner.Run()
	switch {
	case isApprovedAndCutOff(stopped):
		return p.goOn(ctx, owner, with, continuation{})
	case stopped.Build().Approval != run.ApprovalWaiting:
		return none, fault.New(fault.Usage, fmt.Sprintf("run %s (%s) has no plan that waits for approval", stopped.ID(), stopped.Outcome()),
			"`twofold show "+stopped.ID()+"` tells where it stands; `twofold run --approve-plan` starts a run that waits")
	}
	approved, err := ReadPlan(owner.PlanFile())
	if err != nil {
		return none, err
	}
	return p.goOn(ctx, owner, with, continuation{after: []run.Change{run.PlanApproved{Plan: approved}}})
}

// isApprovedAndCutOff is for the same command again, which must not approve an older run's plan instead.
func isApprovedAndCutOff(r run.Run) bool {
	return r.Build().Approval == run.ApprovalGiven && r.WasCutOff()
}

// ReadPlan reads and checks a plan's file. A planner's JSON answer may take the place of the Markdown.
func ReadPlan(file string) (read plan.Plan, err error) {
	content, err := text.ReadFile(file, maxPlanFileBytes)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return read, fault.New(fault.Usage, "the plan's file is gone: "+file, "`twofold resume` writes it again")
	case err != nil:
	case strings.HasPrefix(strings.TrimSpace(content), "{"):
		read, err = plan.FromJSON(content)
	default:
		read, err = plan.Parse(content)
	}
	const cure = "mend the file and approve again; or delete it, and `twofold resume` writes the planner's again"
	if located, ok := errors.AsType[*plan.LineError](err); ok {
		return read, fault.New(fault.Usage, fmt.Sprintf("%s:%d: %v", file, located.Line, located.Err), cure)
	}
	if err != nil {
		return read, fault.New(fault.Usage, fmt.Sprintf("%s: %v", file, err), cure)
	}
	return read, nil
}
