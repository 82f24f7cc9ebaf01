package githubtest

import (
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"unicode/utf8"

	"twofold/internal/forge"
)

const (
	maxDescriptionCharacters = 140
	logHost                  = "logs.github.test"
	// ActionsApp makes the check runs that have a log.
	ActionsApp = "github-actions"
)

type status struct {
	id                          int64
	commit                      string
	State, Context, Description string
	URL                         string `json:"target_url"`
}

// Check is a check run.
type Check struct{ App, Name, Conclusion, Summary, Log string }

type checkRun struct {
	Check
	id     int64
	commit string
}

// FailJob reports a job of GitHub Actions.
func (r *Repository) FailJob(commit, name, log string) {
	r.AddCheck(commit, Check{App: ActionsApp, Name: name, Conclusion: "failure", Log: log})
}

// AddCheck takes the place of an earlier try of the same name.
func (r *Repository) AddCheck(commit string, added Check) {
	defer r.lock()()
	r.checks = slices.DeleteFunc(r.checks, func(each checkRun) bool { return each.commit == commit && each.Name == added.Name })
	r.checks = append(r.checks, checkRun{added, r.newID(), commit})
}

// AddStatus reports a commit status, as a CI service outside GitHub does.
func (r *Repository) AddStatus(commit, name, state, description string) {
	defer r.lock()()
	r.addStatus(status{commit: commit, State: state, Context: name, Description: description})
}

func (r *Repository) addStatus(added status) {
	added.id = r.newID()
	r.statuses = slices.DeleteFunc(r.statuses, func(each status) bool { return each.commit == added.commit && each.Context == added.Context })
	r.statuses = append(r.statuses, added)
}

// Status implements forgetest.Repository.
func (r *Repository) Status(commit string) *forge.Status {
	defer r.lock()()
	for _, each := range r.statuses {
		if each.commit == commit && each.Context == forge.StatusName {
			return &forge.Status{Passed: each.State == "success", Description: each.Description, URL: each.URL}
		}
	}
	return nil
}

func createStatus(c call) reply {
	wanted, err := decode[status](c)
	wanted.commit = c.PathValue("commit")
	switch {
	case !mayWrite(c.user, c.repository.owner):
		return notFound // GitHub's answer to a user who may not push.
	case err != nil:
		return invalid(err.Error())
	case c.repository.commit(wanted.commit) != wanted.commit:
		return refuse(http.StatusUnprocessableEntity, "No commit found for SHA: "+wanted.commit)
	case !slices.Contains([]string{"error", "failure", "pending", "success"}, wanted.State):
		return invalid("state is not included in the list")
	case utf8.RuneCountInString(wanted.Description) > maxDescriptionCharacters:
		return invalid("description is too long (maximum is 140 characters)")
	}
	c.repository.addStatus(wanted)
	return respond(http.StatusCreated, object{"state": wanted.State})
}

func getCombinedStatus(c call) reply {
	commit := c.repository.commit(c.PathValue("commit"))
	if commit == "" {
		return notFound
	}
	var statuses []object
	for _, each := range c.repository.statuses {
		if each.commit == commit {
			statuses = append(statuses, object{
				"id": each.id, "context": each.Context, "state": each.State, "description": orNull(each.Description), "target_url": orNull(each.URL),
			})
		}
	}
	return page(c, "statuses", statuses)
}

func listCheckRuns(c call) reply {
	commit := c.repository.commit(c.PathValue("commit"))
	if commit == "" {
		return refuse(http.StatusUnprocessableEntity, "No commit found for SHA: "+c.PathValue("commit"))
	}
	var runs []object
	for _, each := range slices.Backward(c.repository.checks) {
		if each.commit == commit {
			runs = append(runs, object{
				"id": each.id, "name": each.Name, "conclusion": orNull(each.Conclusion), "html_url": fmt.Sprintf("%s/runs/%d", c.repository.url(), each.id),
				"app": object{"slug": each.App}, "output": object{"title": nil, "summary": orNull(each.Summary), "text": nil},
			})
		}
	}
	return page(c, "check_runs", runs)
}

func (r *Repository) log(job string) (log string, isKept bool) {
	for _, each := range r.checks {
		if each.App == ActionsApp && strconv.FormatInt(each.id, 10) == job {
			return each.Log, true
		}
	}
	return "", false
}

func redirectToLog(c call) reply {
	if _, isKept := c.repository.log(c.PathValue("id")); !isKept {
		return notFound
	}
	return reply{status: http.StatusFound, header: http.Header{"Location": {"https://" + logHost + "/" + c.repository.path() + "/" + c.PathValue("id")}}}
}

func (s *server) serveLog(w http.ResponseWriter, request *http.Request) {
	defer s.lock()()
	log, _ := s.repository(request.PathValue("owner"), request.PathValue("name")).log(request.PathValue("id"))
	w.Header().Set("Content-Type", "text/plain")
	_, _ = io.WriteString(w, log)
}
