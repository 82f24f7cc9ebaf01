package githubtest

import (
	"net/http"
	"regexp"
	"strconv"
	"strings"
)

// The stand-in runs no GraphQL. It knows a document by a field in it, and answers as GitHub answers Twofold's.
var (
	knownField = regexp.MustCompile(`\b(resolveReviewThread|convertPullRequestToDraft|markPullRequestReadyForReview|reviewThreads|node)\(`)
	pageLength = regexp.MustCompile(`first: *(\d+)`)
)

type document struct {
	Query     string
	Variables struct {
		Owner, Name, ID, After string
		Number                 int
	}
}

// node is a pull request, or a thread in one.
type node struct {
	repository *Repository
	issue      *issue
	thread     *thread
}

func (s *server) node(id string) node {
	for _, r := range s.repositories {
		for _, each := range r.issues {
			if each.pull == nil {
				continue
			}
			if each.nodeID() == id {
				return node{r, each, nil}
			}
			for _, t := range each.pull.threads {
				if t.id == id {
					return node{r, each, t}
				}
			}
		}
	}
	return node{}
}

// graphQLField is empty for a REST request.
func (c call) graphQLField() string {
	found := knownField.FindSubmatch(c.body)
	if found == nil || c.URL.Path != "/graphql" {
		return ""
	}
	return string(found[1])
}

func data(value object) reply { return respond(http.StatusOK, object{"data": value}) }

func graphQLError(kind, message string) reply {
	return respond(http.StatusOK, object{"data": nil, "errors": []object{{"type": kind, "message": message}}})
}

var noSuchNode = graphQLError("NOT_FOUND", "Could not resolve to a node")

func (s *server) graphQL(c call) reply {
	asked, err := decode[document](c)
	field := c.graphQLField()
	if err != nil || field == "" {
		return refuse(http.StatusBadRequest, "The stand-in does not know this document")
	}
	for _, length := range pageLength.FindAllStringSubmatch(asked.Query, -1) {
		if count, _ := strconv.Atoi(length[1]); count > maxPageSize {
			return graphQLError("EXCESSIVE_PAGINATION", "Requesting more than 100 records exceeds the `first` limit")
		}
	}
	if field == "reviewThreads" {
		return s.listThreads(c.user, asked)
	}
	target := s.node(asked.Variables.ID)
	wantsThread := field == "node" || field == "resolveReviewThread"
	switch {
	case target.issue == nil, wantsThread != (target.thread != nil):
		return noSuchNode
	case field == "node":
		comments := target.repository.showComments(target.thread, c.user)
		return data(object{field: object{"comments": connection(comments, asked.Variables.After)}})
	case !target.repository.mayEdit(c.user, target.issue):
		return graphQLError("FORBIDDEN", c.user+" does not have the correct permissions to execute `"+field+"`")
	case field == "resolveReviewThread":
		target.thread.isResolved = true
	case field == "markPullRequestReadyForReview":
		target.issue.pull.isDraft = false
	case target.repository.refusesDrafts:
		return graphQLError("UNPROCESSABLE", noDrafts)
	default:
		target.issue.pull.isDraft = true
	}
	return data(object{field: object{"clientMutationId": nil}})
}

func (s *server) listThreads(user string, asked document) reply {
	r := s.repository(asked.Variables.Owner, asked.Variables.Name)
	if r == nil {
		return noSuchNode
	}
	on := r.issue(asked.Variables.Number)
	if on == nil || on.pull == nil {
		return noSuchNode
	}
	changesSince := map[string]diff{on.pull.commit: {}}
	var threads []object
	for _, each := range on.pull.threads {
		comments := r.showComments(each, user)
		if len(comments) == 0 {
			continue
		}
		if changesSince[each.commit] == nil {
			changesSince[each.commit] = r.diff("--unified=0", "--no-renames", each.commit, on.pull.commit)
		}
		line := each.line
		if each.side == newSide {
			line = changesSince[each.commit].move(each.file, line)
		}
		threads = append(threads, object{
			"id": each.id, "path": each.file, "line": orNull(line), "diffSide": each.side,
			"isResolved": each.isResolved, "comments": connection(comments, ""),
		})
	}
	return data(object{"repository": object{"pullRequest": object{"reviewThreads": connection(threads, asked.Variables.After)}}})
}

func (r *Repository) showComments(shown *thread, user string) []object {
	var comments []object
	for _, each := range shown.comments {
		if !each.review.isSeenBy(user) {
			continue
		}
		author := object{"__typename": "User", "login": each.user}
		if app, isApp := strings.CutSuffix(each.user, "[bot]"); isApp {
			author = object{"__typename": "Bot", "login": app}
		}
		state := "SUBMITTED"
		if each.review.state == pending {
			state = pending
		}
		comments = append(comments, object{
			"fullDatabaseId": strconv.FormatInt(each.id, 10), "url": each.url, "body": each.body, "state": state,
			"author": author, "authorAssociation": r.association(each.user),
		})
	}
	return comments
}

// connection is the page after a cursor, which here counts the nodes before it.
func connection(nodes []object, after string) object {
	start, _ := strconv.Atoi(after)
	end := min(start+maxPageSize, len(nodes))
	return object{
		"nodes":    append([]object{}, nodes[min(start, end):end]...),
		"pageInfo": object{"hasNextPage": end < len(nodes), "endCursor": strconv.Itoa(end)},
	}
}
