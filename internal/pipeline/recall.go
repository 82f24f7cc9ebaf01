package pipeline

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"twofold/internal/calls"
	"twofold/internal/run"
)

// recall has a new review build on an earlier one of the same change, where that is sure to be sound.
// line tells the user what came of it, if there is an earlier one.
func (p Project) recall(ctx context.Context, fresh run.Run) (recalling run.Run, line string, err error) {
	candidates, damaged := p.earlierReviews(fresh.Terms())
	if len(candidates) == 0 {
		return fresh, damaged, nil
	}
	tree, err := p.Repo.TreeOf(ctx, fresh.Head())
	if err != nil {
		return fresh, "", err
	}
	hasSameTree := func(one run.Run) bool { return one.SightFor(tree).Tree == tree }
	related := slices.DeleteFunc(candidates, func(one run.Run) bool { return !hasSameTree(one) && !p.continues(ctx, fresh, one) })
	if len(related) == 0 {
		return fresh, damaged, nil
	}
	earlier := related[max(0, slices.IndexFunc(related, hasSameTree))]
	rules, areSame := p.rulesAsSeenBy(ctx, earlier, fresh)
	if !areSame {
		return fresh, fmt.Sprintf("The project's rules have changed since run %s, so all is reviewed afresh.", earlier.ID()), nil
	}
	line = "Run %s reviewed this change before: its findings stand, and only what is new is read. --fresh reviews it all again."
	if hasSameTree(earlier) {
		line = "Nothing has changed since run %s: its findings stand, and no reviewer reads it again. --fresh has them do so."
	}
	recalling, err = fresh.After(run.Recalling{Earlier: earlier, Related: related, Tree: tree, Rules: rules})
	return recalling, fmt.Sprintf(line, earlier.ID()), err
}

// earlierReviews lists those that can stand in, newest first. It ends at one that cannot be read, which may have found more than those before it.
func (p Project) earlierReviews(terms string) (found []run.Run, damaged string) {
	for _, id := range p.Store.RecentReviews(terms) {
		earlier, err := p.Store.Load(filepath.Base(id))
		if err != nil || !earlier.IsSealed() {
			return found, "The record of an earlier review is gone or damaged, so all is reviewed afresh."
		}
		if earlier.CanStandIn(terms) {
			found = append(found, earlier)
		}
	}
	return found, ""
}

// continues tells a review of this work from one of other work on the same base: it was of the same branch, or of a commit that this work has.
func (p Project) continues(ctx context.Context, fresh, earlier run.Run) bool {
	now := fresh.Seen()
	then := earlier.Seen()
	if now.Branch != "" && now.Branch == then.Branch {
		return true
	}
	if now.Tip == "" || then.Tip == "" || then.Tip == earlier.Base() && then.Branch != now.Branch {
		return false
	}
	has, _ := p.Repo.Contains(ctx, now.Tip, then.Tip) // A commit that is gone is no ancestor.
	return has
}

// rulesAsSeenBy says whether each of the earlier review's rounds would be given the same rules now, and joins their records into one.
func (p Project) rulesAsSeenBy(ctx context.Context, earlier, fresh run.Run) (joined run.RulesSeen, areSame bool) {
	now := func(files []string) run.RulesSeen {
		setting, _ := calls.SettingOf(ctx, p.Repo, fresh, "", files)
		return run.RulesSeen{Files: files, Digest: setting.RulesDigest()}
	}
	rounds := earlier.Seen().Rules
	var files []string
	for _, then := range rounds {
		if now(then.Files).Digest != then.Digest {
			return joined, false
		}
		files = append(files, then.Files...)
	}
	if len(rounds) == 1 {
		return rounds[0], true
	}
	slices.Sort(files)
	return now(slices.Compact(files)), len(rounds) > 0
}

// listReview lets later reviews find this one. A fresh one takes the place of all before it.
func (p Project) listReview(started run.Run, isFresh bool) error {
	if started.Subject() == run.Task {
		return nil
	}
	return p.Store.ListReview(started.Terms(), started.ID(), isFresh)
}
