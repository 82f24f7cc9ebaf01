package githubtest

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"

	"twofold/internal/forge"
)

const (
	pending          = "PENDING"
	commented        = "COMMENTED"
	onePendingReview = "User can only have one pending review per pull request"
)

var stateAfterEvent = map[string]string{"": pending, "COMMENT": commented, "APPROVE": "APPROVED", "REQUEST_CHANGES": "CHANGES_REQUESTED"}

type review struct {
	writing
	state string
}

func (v *review) isSeenBy(user string) bool { return v.state != pending || v.user == user }

type thread struct {
	id, file, side, commit string
	line                   int
	isResolved             bool
	comments               []lineComment
}

type lineComment struct {
	writing
	review *review
}

type newReview struct {
	Commit      string `json:"commit_id"`
	Event, Body string
	Comments    []struct {
		Path, Body, Side string
		Line             int
		StartLine        int    `json:"start_line"`
		StartSide        string `json:"start_side"`
	}
}

func (p *pull) hasPendingReview(user string) bool {
	return slices.ContainsFunc(p.reviews, func(each *review) bool { return each.state == pending && each.user == user })
}

func (r *Repository) showReview(shown *review) object {
	found := r.showWriting(shown.writing)
	delete(found, "created_at")
	found["body"] = shown.body
	found["state"] = shown.state
	if shown.state != pending {
		found["submitted_at"] = timestamp(shown.at)
	}
	return found
}

func listReviews(c call) reply {
	var reviews []object
	for _, each := range c.issue.pull.reviews {
		if each.isSeenBy(c.user) {
			reviews = append(reviews, c.repository.showReview(each))
		}
	}
	return page(c, "", reviews)
}

func createReview(c call) reply {
	r := c.repository
	wanted, err := decode[newReview](c)
	if err != nil {
		return unprocessable(err.Error())
	}
	p := c.issue.pull
	wanted.Commit = cmp.Or(wanted.Commit, p.commit)
	if problem := reviewObjection(c, wanted); problem != "" {
		return unprocessable(problem)
	}
	added := r.addReview(c.issue, c.user, wanted.Body, stateAfterEvent[wanted.Event])
	for _, each := range wanted.Comments {
		first := lineComment{r.newWriting(c.issue, "discussion_r", c.user, each.Body), added}
		p.threads = append(p.threads, &thread{
			id: fmt.Sprintf("PRRT_%d", first.id), file: each.Path, side: cmp.Or(each.Side, newSide), commit: wanted.Commit,
			line: each.Line, comments: []lineComment{first},
		})
	}
	return respond(http.StatusOK, r.showReview(added))
}

func (r *Repository) addReview(on *issue, user, body, state string) *review {
	added := &review{r.newWriting(on, "pullrequestreview-", user, body), state}
	on.pull.reviews = append(on.pull.reviews, added)
	return added
}

func reviewObjection(c call, wanted newReview) string {
	state, isEvent := stateAfterEvent[wanted.Event]
	switch {
	case !isEvent:
		return "Event is not valid"
	case c.issue.pull.hasPendingReview(c.user):
		return onePendingReview
	case state != pending && state != commented && c.user == c.issue.user:
		return "Can not approve or request changes on your own pull request"
	case wanted.Body == "" && (wanted.Event == "COMMENT" || wanted.Event == "REQUEST_CHANGES"):
		return "Body is required for this event"
	case isTooLong(wanted.Body):
		return bodyTooLong
	case c.repository.commit(wanted.Commit) != wanted.Commit:
		return "The commitOID is not part of the pull request"
	}
	shown := c.repository.diff("refs/heads/" + c.issue.pull.into + "..." + wanted.Commit)
	for _, each := range wanted.Comments {
		switch {
		case objection(each.Body) != "":
			return objection(each.Body)
		case !slices.Contains([]string{"", oldSide, newSide}, each.Side):
			return "Side is not valid"
		case shown[each.Path] == nil:
			return "Path could not be resolved"
		case each.StartLine >= each.Line, !shown.shows(each.Path, each.Side, cmp.Or(each.StartLine, each.Line), each.Line):
			return "Line could not be resolved"
		}
	}
	return ""
}

func createReply(c call) reply {
	wanted, err := decode[newComment](c)
	if err != nil {
		return invalid(err.Error())
	}
	p := c.issue.pull
	// A reply to a reply is not supported.
	index := slices.IndexFunc(p.threads, func(each *thread) bool { return strconv.FormatInt(each.comments[0].id, 10) == c.PathValue("id") })
	switch {
	case index < 0:
		return notFound
	case objection(wanted.Body) != "":
		return invalid(objection(wanted.Body))
	case p.hasPendingReview(c.user):
		return invalid(onePendingReview)
	}
	added := c.repository.addReply(c.issue, p.threads[index], c.user, wanted.Body)
	return respond(http.StatusCreated, c.repository.showWriting(added))
}

// addReply also adds a review with no body, as GitHub does.
func (r *Repository) addReply(on *issue, to *thread, user, body string) writing {
	added := r.newWriting(on, "discussion_r", user, body)
	to.comments = append(to.comments, lineComment{added, r.addReview(on, user, "", commented)})
	return added
}

// AddReplies saves a test of paging from starting gh for each reply.
func (r *Repository) AddReplies(number int, to forge.Thread, user string, bodies ...string) {
	defer r.lock()()
	for _, body := range bodies {
		r.addReply(r.mustIssue(number), r.mustThread(number, to), user, body)
	}
}

// ResolveThread implements forgetest.Repository.
func (r *Repository) ResolveThread(number int, resolved forge.Thread) {
	defer r.lock()()
	r.mustThread(number, resolved).isResolved = true
}

func (r *Repository) mustThread(number int, wanted forge.Thread) *thread {
	found := r.node(wanted.ID)
	if found.thread == nil || found.issue.number != number {
		r.tb.Fatalf("#%d has no thread %q", number, wanted.ID)
	}
	return found.thread
}
