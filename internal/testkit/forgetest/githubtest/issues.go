package githubtest

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"
)

const (
	maxBodyCharacters = 65_536
	bodyTooLong       = "Body is too long (maximum is 65536 characters)"
)

// writing is what somebody has said.
type writing struct {
	id              int64
	user, body, url string
	at              time.Time
}

type issue struct {
	writing
	number   int
	title    string
	isClosed bool
	comments []writing
	// pull is nil for a plain issue.
	pull *pull
}

func isTooLong(body string) bool { return utf8.RuneCountInString(body) > maxBodyCharacters }

// objection is empty for a body that a comment may have.
func objection(body string) string {
	switch {
	case strings.TrimSpace(body) == "":
		return "Body cannot be blank"
	case isTooLong(body):
		return bodyTooLong
	default:
		return ""
	}
}

// newWriting is something said on an issue, whose address ends with the anchor and its id.
func (r *Repository) newWriting(on *issue, anchor, user, body string) writing {
	id := r.newID()
	return writing{id: id, user: user, body: body, url: fmt.Sprintf("%s#%s%d", on.url, anchor, id), at: r.clock.Now()}
}

func (r *Repository) showWriting(w writing) object {
	return object{
		"id": w.id, "html_url": w.url, "body": orNull(w.body), "created_at": timestamp(w.at),
		"user": object{"login": w.user}, "author_association": r.association(w.user),
	}
}

// timestamp has whole seconds, as GitHub's has.
func timestamp(at time.Time) *string {
	if at.IsZero() {
		return nil
	}
	return new(at.UTC().Format(time.RFC3339))
}

func (r *Repository) addIssue(kind, user, title, body string) *issue {
	number := len(r.issues) + 1
	said := writing{id: r.newID(), user: user, body: body, url: fmt.Sprintf("%s/%s/%d", r.url(), kind, number), at: r.clock.Now()}
	added := &issue{writing: said, number: number, title: title}
	r.issues = append(r.issues, added)
	return added
}

// issue is nil for a number that none has.
func (r *Repository) issue(number int) *issue {
	if number < 1 || number > len(r.issues) {
		return nil
	}
	found := r.issues[number-1]
	r.follow(found)
	return found
}

func (r *Repository) issueNamed(text string) *issue {
	number, _ := strconv.Atoi(text)
	return r.issue(number)
}

func (r *Repository) mustIssue(number int) *issue {
	found := r.issue(number)
	if found == nil {
		r.tb.Fatalf("%s has no #%d", r.path(), number)
	}
	return found
}

// OpenIssue implements forgetest.Repository.
func (r *Repository) OpenIssue(user, title, body string) int {
	defer r.lock()()
	return r.addIssue("issues", user, title, body).number
}

// Close implements forgetest.Repository.
func (r *Repository) Close(number int) {
	defer r.lock()()
	r.close(r.mustIssue(number))
}

// AddComments saves a test of paging from starting gh for each comment.
func (r *Repository) AddComments(number int, user string, bodies ...string) {
	defer r.lock()()
	on := r.mustIssue(number)
	for _, body := range bodies {
		on.comments = append(on.comments, r.newWriting(on, "issuecomment-", user, body))
	}
}

func (r *Repository) showIssue(shown *issue) object {
	found := r.showWriting(shown.writing)
	found["number"] = shown.number
	found["title"] = shown.title
	found["state"] = shown.state()
	return found
}

func (i *issue) state() string {
	if i.isClosed {
		return "closed"
	}
	return "open"
}

func getIssue(c call) reply {
	found := c.repository.showIssue(c.issue)
	if c.issue.pull != nil {
		found["pull_request"] = object{"merged_at": timestamp(c.issue.pull.mergedAt)}
	}
	return respond(http.StatusOK, found)
}

func listComments(c call) reply {
	var comments []object
	for _, each := range c.issue.comments {
		comments = append(comments, c.repository.showWriting(each))
	}
	return page(c, "", comments)
}

type newComment struct{ Body string }

func createComment(c call) reply {
	wanted, err := decode[newComment](c)
	if err != nil {
		return invalid(err.Error())
	}
	if problem := objection(wanted.Body); problem != "" {
		return invalid(problem)
	}
	added := c.repository.newWriting(c.issue, "issuecomment-", c.user, wanted.Body)
	c.issue.comments = append(c.issue.comments, added)
	return respond(http.StatusCreated, c.repository.showWriting(added))
}
