package pipeline

import (
	"context"
	"fmt"
	"slices"

	"twofold/internal/calls"
	"twofold/internal/git"
	"twofold/internal/run"
	"twofold/internal/store"
)

// recall has a new review build on an earlier one of the same change, where that is sure to be sound.
// line tells the user what came of it, if there is an earlier one.
func (p Project) recall(ctx context.Context, fresh run.Run) (recalling run.Run, line string, err error) {
	listed := p.Store.RecentReviews(fresh.Terms())
	if len(listed) == 0 {
		return fresh, "", nil
	}
	tree, err := p.Repo.TreeOf(ctx, fresh.Head())
	if err != nil {
		return fresh, "", err
	}
	related, damaged := p.reviewsOfSameWork(ctx, listed, fresh, tree)
	if len(related) == 0 {
		return fresh, damaged, nil
	}
	earlier := toBuildOn(related, tree)
	rules, areSame := p.rulesAsSeenBy(ctx, earlier, fresh)
	if !areSame {
		return fresh, fmt.Sprintf("The project's rules have changed since run %s, so all is reviewed afresh.", earlier.ID()), nil
	}
	line = "Run %s reviewed this change before: its findings stand, and only what is new is read. --fresh reviews it all again."
	if earlier.SightFor(tree).Tree == tree {
		line = "Nothing has changed since run %s: its findings stand, and no reviewer reads it again. --fresh has them do so."
	}
	editsSince := func(sight run.Sight) run.Edits {
		if sight.Tree == tree {
			return run.Edits{}
		}
		changes, gone := p.Repo.Changes(ctx, sight.Commit, fresh.Head())
		return run.Edits{Changes: changes, AreUnknown: gone != nil}
	}
	recalling, err = fresh.After(run.Recalling{
		Earlier: earlier, Related: related, Tree: tree, Rules: rules,
		SinceFirst: editsSince(earlier.Seen().First), SinceLast: editsSince(earlier.Seen().Last),
	})
	return recalling, fmt.Sprintf(line, earlier.ID()), err
}

// maxRelated bounds the earlier runs that are held at once.
const maxRelated = 20

// reviewsOfSameWork lists those that can stand in, newest first. It ends with one that was fresh,
// and at one that cannot be read, which may have found more than those before it.
func (p Project) reviewsOfSameWork(ctx context.Context, listed []store.Listed, fresh run.Run, tree git.ID) (related []run.Run, damaged string) {
	branch := fresh.Seen().Branch
	for _, entry := range listed {
		earlier, err := p.Store.Load(entry.ID)
		isDamaged := err != nil || !earlier.IsSealed()
		if isDamaged && (entry.Branch == branch || entry.Branch == "" || branch == "") {
			return related, "The record of an earlier review is gone or damaged, so all is reviewed afresh."
		}
		if isDamaged || earlier.SightFor(tree).Tree != tree && !p.continues(ctx, fresh, earlier) {
			continue
		}
		if earlier.CanStandIn(fresh.Terms()) {
			related = append(related, earlier)
		}
		if entry.IsFresh || len(related) == maxRelated {
			break
		}
	}
	return related, ""
}

// toBuildOn prefers a review of this very tree, unless a later one has left issues, which may be in the lines that the two share.
func toBuildOn(related []run.Run, tree git.ID) run.Run {
	for _, earlier := range related {
		if earlier.SightFor(tree).Tree == tree {
			return earlier
		}
		if earlier.HasStandingIssues() {
			break
		}
	}
	return related[0]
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

// listReview lets later reviews find this one.
func (p Project) listReview(started run.Run, isFresh bool) error {
	if started.Subject() == run.Task {
		return nil
	}
	return p.Store.ListReview(started.Terms(), store.Listed{ID: started.ID(), Branch: started.Seen().Branch, IsFresh: isFresh})
}
