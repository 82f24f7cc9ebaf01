package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"log"

	"golang.org/x/sync/errgroup"

	"twofold/internal/config"
	"twofold/internal/safefile"
)

// replay reviews and judges whatever the folder still lacks, and reports on the chosen commits.
func replay(ctx context.Context, given options, progress io.Writer) (report, error) {
	set, err := readSet(given.setFile)
	if err != nil {
		return report{}, err
	}
	commits, err := choose(set, given.part, given.kind)
	if err != nil {
		return report{}, err
	}
	settings, err := config.Load(config.Sources{UserFile: config.UserFile(), Explicit: given.configFile})
	if err != nil {
		return report{}, err
	}
	out, unlock, err := openOut(given.out)
	if err != nil {
		return report{}, err
	}
	defer unlock()
	r, err := prepare(ctx, given, settings, out)
	if err != nil {
		return report{}, err
	}
	rows := r.measureAll(ctx, commits, given.parallel, log.New(progress, "", log.Ltime))
	if ctx.Err() != nil {
		return report{}, ctx.Err()
	}
	measured := newReport(rows)
	measured.Reviewers = settings.Roles.Reviewers
	measured.ReviewFlags = given.reviewFlags
	if r.judge != nil {
		measured.Judge = r.judge.seat
	}
	return measured, safefile.Write(out.report(), encode(measured))
}

// replayer takes commits through their review and their judgement.
type replayer struct {
	reviewer reviewer
	// judge is nil with -no-judge.
	judge *judge
}

// prepare refuses what cannot work before anything is paid for.
func prepare(ctx context.Context, given options, settings config.Config, out outDir) (r replayer, err error) {
	r.reviewer = reviewer{out: out, source: given.source, configFile: given.configFile, flags: given.reviewFlags}
	if !given.noJudge {
		r.judge, err = newJudge(ctx, cmp.Or(given.judge, settings.Roles.Reviewers[0]), settings, out)
		if err != nil {
			return r, err
		}
	}
	binary, err := loadBinary(ctx, given.twofold)
	if err != nil {
		return r, err
	}
	cure := fmt.Sprintf("give -out a new folder, or go on as before; -twofold %s is the binary that was used", out.binary())
	if err := setupOfReviews(settings, given.reviewFlags, binary).claim(out.reviewSetup(), cure); err != nil {
		return r, err
	}
	if r.judge != nil {
		cure := fmt.Sprintf("give -judge as before, or move %s away to have the same reviews judged afresh", out.judgements())
		if err := setupOfJudge(r.judge.seat, settings).claim(out.judgeSetup(), cure); err != nil {
			return r, err
		}
	}
	return r, keepBinary(out.binary(), binary)
}

// measureAll goes on after a failure: the other commits' results are worth having.
func (r replayer) measureAll(ctx context.Context, commits []commit, parallel int, progress *log.Logger) []row {
	rows := make([]row, len(commits))
	var group errgroup.Group
	group.SetLimit(parallel)
	for index, one := range commits {
		group.Go(func() error {
			if ctx.Err() != nil {
				return nil //nolint:nilerr // The caller looks at the context.
			}
			progress.Printf("%d/%d %s: begun", index+1, len(commits), one)
			rows[index] = r.measure(ctx, one)
			progress.Printf("%d/%d %s: %s", index+1, len(commits), one, rows[index].Status)
			return nil
		})
	}
	_ = group.Wait() // Failures are in the rows.
	return rows
}

func (r replayer) measure(ctx context.Context, c commit) row {
	finished, err := r.reviewer.review(ctx, c)
	if err != nil {
		return unreviewedRow(c, err)
	}
	measured := reviewedRow(c, finished)
	if r.judge == nil {
		return measured
	}
	judged, err := r.judge.judge(ctx, c, finished.Issues)
	return measured.withJudgement(judged, err)
}
