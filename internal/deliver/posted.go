package deliver

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"twofold/internal/forge"
	"twofold/internal/issue"
	"twofold/internal/protocol"
	"twofold/internal/report"
)

// posting is an issue that a review has put on a pull request. thread is nil if that was in a body.
type posting struct {
	// name is a hash of its file and title, and wording one of its title and detail.
	name, wording string
	thread        *forge.Thread
	// isGuess says that it shares only its line with the issue that it was matched to, which may be another one.
	isGuess bool
}

const issueMarker = "issue:"

func postingOf(found protocol.Finding) posting {
	short := func(s string) string { return fmt.Sprintf("%.6x", sha256.Sum256([]byte(s))) }
	return posting{name: short(issue.Fingerprint(found)), wording: short(found.Title + "\x00" + found.Detail)}
}

func markerOf(one issue.Issue) forge.Marker {
	posted := postingOf(one.Finding)
	return forge.Marker(issueMarker + posted.name + ":" + posted.wording)
}

// signature is a second marker on every part of one run's review. Another run's review of the same commit may have the same first one.
type signature forge.Marker

func signatureOf(runID string, review forge.Marker) signature {
	return signature(fmt.Sprintf("run:%.6x", sha256.Sum256([]byte(runID+string(review)))))
}

func (s signature) on(body string) string { return forge.Marker(s).On(body) }

func (s signature) isOn(comment forge.Comment) bool {
	return slices.Contains(report.MarkersIn(comment.Body), forge.Marker(s))
}

// progress is what a run had posted of its review when it was stopped.
type progress struct {
	bodies    int
	hasInline bool
}

func (s signature) progressIn(threads []forge.Thread, comments []forge.Comment) (done progress) {
	for _, comment := range comments {
		if s.isOn(comment) {
			done.bodies++
		}
	}
	done.hasInline = slices.ContainsFunc(threads, func(thread forge.Thread) bool { return slices.ContainsFunc(thread.Comments, s.isOn) })
	return done
}

// postingsIn reads the markers in what has been said on a pull request.
// It leaves out the run's own, so that a resumed run divides its review into the same bodies.
func postingsIn(threads []forge.Thread, comments []forge.Comment, own signature) (found []posting) {
	add := func(marker forge.Marker, thread *forge.Thread) {
		if hashes, isIssue := strings.CutPrefix(string(marker), issueMarker); isIssue {
			name, wording, _ := strings.Cut(hashes, ":")
			found = append(found, posting{name: name, wording: wording, thread: thread})
		}
	}
	// Gitea makes one thread of all the comments on a line.
	for i, thread := range threads {
		for _, comment := range thread.Comments {
			if !own.isOn(comment) {
				add(forge.MarkerOf(comment.Body), &threads[i])
			}
		}
	}
	for _, comment := range comments {
		if forge.MarkerOf(comment.Body) != "" && !own.isOn(comment) {
			for _, marker := range report.MarkersIn(comment.Body) {
				add(marker, nil)
			}
		}
	}
	return found
}

// match pairs issues with what was posted of them, by their ids. Each posting stands for one issue, the likest first.
// A review that remembers nothing words its issues anew, and so guesses that an open thread on an issue's very line is about it.
func match(issues []issue.Issue, postings []posting, remembers bool) map[string]posting {
	isOpen := func(p posting) bool { return p.thread == nil || !p.thread.IsResolved }
	likenesses := []func(issue.Issue, posting, posting) bool{
		func(_ issue.Issue, own, p posting) bool { return own.name == p.name && own.wording == p.wording },
		func(_ issue.Issue, own, p posting) bool { return own.wording == p.wording },
		func(_ issue.Issue, own, p posting) bool { return own.name == p.name && isOpen(p) },
		func(one issue.Issue, _, p posting) bool {
			return !remembers && p.thread != nil && isOpen(p) && p.thread.File == one.File && p.thread.Line == one.Line
		},
	}
	postings = slices.Clone(postings)
	matched := map[string]posting{}
	for rank, isLike := range likenesses {
		for _, one := range issues {
			if _, isMatched := matched[one.ID]; isMatched {
				continue
			}
			owns := []posting{postingOf(one.Finding)}
			for _, finding := range one.Findings {
				owns = append(owns, postingOf(finding.Finding))
			}
			at := slices.IndexFunc(postings, func(p posting) bool {
				return slices.ContainsFunc(owns, func(own posting) bool { return isLike(one, own, p) })
			})
			if at >= 0 {
				postings[at].isGuess = rank == len(likenesses)-1
				matched[one.ID] = postings[at]
				postings = slices.Delete(postings, at, at+1)
			}
		}
	}
	return matched
}
