package task

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"time"

	"twofold/internal/run"
	"twofold/internal/safefile"
)

// propose stops the run with its plan in a file.
func (b *builder) propose() error {
	ahead := callsAhead(b.run())
	if err := b.writeProposal(ahead); err != nil {
		return err
	}
	// Nobody should weigh a plan that a red base would stop. Nested projects are checked only for the plan that is approved.
	if !b.run().Detection().IsNested {
		if err := b.awaitBase(); err != nil {
			return err
		}
	}
	return b.run().WaitForApproval(ahead)
}

// writeProposal leaves alone a file that waits, and keeps one that it replaces: a person may have edited either.
func (b *builder) writeProposal(ahead int) error {
	current := b.run()
	file := b.Journal.PlanFile()
	_, err := os.Stat(file)
	isThere := !errors.Is(err, fs.ErrNotExist)
	if isThere && current.Build().Approval == run.ApprovalWaiting {
		return b.Journal.Apply(run.PlanProposed{File: file})
	}
	if isThere {
		earlier := fmt.Sprintf("%s-%d.md", strings.TrimSuffix(file, ".md"), time.Now().UnixMilli())
		if err := os.Rename(file, earlier); err != nil {
			return err
		}
	}
	if err := safefile.Write(file, []byte(current.Proposal().ForApproval(current.ID(), ahead))); err != nil {
		return err
	}
	return b.Journal.Apply(run.PlanProposed{File: file})
}
