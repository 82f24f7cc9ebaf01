package githubtest

import (
	"cmp"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"
)

const (
	maxTitleCharacters = 256
	noDrafts           = "Draft pull requests are not supported in this repository."
)

type pull struct {
	from                 *Repository
	branch, into, commit string
	isDraft              bool
	mergedAt             time.Time
	reviews              []*review
	threads              []*thread
}

func (p *pull) label() string { return p.from.owner + ":" + p.branch }

func (i *issue) nodeID() string { return fmt.Sprintf("PR_%d", i.id) }

func (i *issue) refspec() string {
	return fmt.Sprintf("+refs/heads/%s:refs/pull/%d/head", i.pull.branch, i.number)
}

// followerFile is read by the hook that moves the pull request's ref.
func (i *issue) followerFile() string {
	return filepath.Join(i.pull.from.gitDir(), "followers", i.nodeID())
}

// follow brings an open pull request up to date with its branch. It is closed if that is gone.
func (r *Repository) follow(target *issue) {
	p := target.pull
	if p == nil || target.isClosed {
		return
	}
	tip := p.from.tip(p.branch)
	if tip == "" {
		r.close(target)
	} else if tip != p.commit {
		// This fails only where the hook is moving the ref at this moment.
		_, _ = r.tryGit("fetch", "--no-tags", "--no-auto-gc", p.from.gitDir(), target.refspec())
		p.commit = tip
	}
}

func (r *Repository) close(target *issue) {
	target.isClosed = true
	if target.pull != nil {
		r.check(os.RemoveAll(target.followerFile()))
	}
}

func (r *Repository) showPull(shown *issue) object {
	p := shown.pull
	found := r.showIssue(shown)
	found["node_id"] = shown.nodeID()
	found["draft"] = p.isDraft
	found["merged_at"] = timestamp(p.mergedAt)
	found["head"] = object{"label": p.label(), "ref": p.branch, "sha": p.commit, "repo": object{"full_name": p.from.path()}}
	found["base"] = object{"ref": p.into, "repo": object{"full_name": r.path()}}
	return found
}

func getPull(c call) reply { return respond(http.StatusOK, c.repository.showPull(c.issue)) }

func listPulls(c call) reply {
	query := c.URL.Query()
	state := cmp.Or(query.Get("state"), "open")
	head := query.Get("head")
	var pulls []object
	for _, each := range c.repository.issues {
		// GitHub ignores a head without an owner.
		if each.pull == nil || (strings.Contains(head, ":") && !strings.EqualFold(head, each.pull.label())) {
			continue
		}
		c.repository.follow(each)
		if state == "all" || state == each.state() {
			pulls = append(pulls, c.repository.showPull(each))
		}
	}
	if query.Get("direction") != "asc" {
		slices.Reverse(pulls)
	}
	return page(c, "", pulls)
}

func textObjection(title, body string) string {
	switch {
	case strings.TrimSpace(title) == "":
		return "Title cannot be blank"
	case utf8.RuneCountInString(title) > maxTitleCharacters:
		return "Title is too long (maximum is 256 characters)"
	case isTooLong(body):
		return bodyTooLong
	default:
		return ""
	}
}

func createPull(c call) reply {
	r := c.repository
	wanted, err := decode[struct {
		Title, Body, Head, Base string
		Draft                   bool
	}](c)
	if err != nil {
		return invalid(err.Error())
	}
	p := &pull{from: r, branch: wanted.Head, into: wanted.Base, isDraft: wanted.Draft}
	if owner, branch, hasOwner := strings.Cut(wanted.Head, ":"); hasOwner {
		p.from = r.repository(owner, r.name)
		p.branch = branch
	}
	if problem := cmp.Or(textObjection(wanted.Title, wanted.Body), r.pullObjection(p)); problem != "" {
		return invalid(problem)
	}
	added := r.addIssue("pull", c.user, wanted.Title, wanted.Body)
	added.pull = p
	r.writeFile(added.followerFile(), added.refspec()+" "+r.gitDir()+"\n")
	r.follow(added)
	return respond(http.StatusCreated, r.showPull(added))
}

func (r *Repository) pullObjection(p *pull) string {
	if p.from == nil {
		return "head is invalid"
	}
	head := p.from.tip(p.branch)
	base := r.tip(p.into)
	isOpenAlready := slices.ContainsFunc(r.issues, func(each *issue) bool {
		return each.pull != nil && !each.isClosed && each.pull.label() == p.label() && each.pull.into == p.into
	})
	switch {
	case head == "":
		return "head is invalid"
	case base == "":
		return "base is invalid"
	case isOpenAlready:
		return "A pull request already exists for " + p.label() + "."
	case r.isAncestor(head, base):
		return "No commits between " + p.into + " and " + p.branch
	case p.isDraft && r.refusesDrafts:
		return noDrafts
	default:
		return ""
	}
}

func editPull(c call) reply {
	wanted, err := decode[struct{ Title, Body *string }](c)
	if err != nil {
		return invalid(err.Error())
	}
	if !c.repository.mayEdit(c.user, c.issue) {
		return refuse(http.StatusForbidden, "Must have push access to repository")
	}
	title := *cmp.Or(wanted.Title, &c.issue.title)
	body := *cmp.Or(wanted.Body, &c.issue.body)
	if problem := textObjection(title, body); problem != "" {
		return invalid(problem)
	}
	c.issue.title = title
	c.issue.body = body
	return getPull(c)
}

var closingWords = regexp.MustCompile(`(?i)\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):? +#(\d+)`)

// Retarget implements forgetest.Repository.
func (r *Repository) Retarget(number int, into string) {
	defer r.lock()()
	r.mustIssue(number).pull.into = into
}

// SquashMerge implements forgetest.Repository.
func (r *Repository) SquashMerge(number int) {
	defer r.lock()()
	merged := r.mustIssue(number)
	p := merged.pull
	if p == nil || merged.isClosed || p.isDraft {
		r.tb.Fatalf("#%d is not an open pull request that is ready to merge", number)
	}
	base := r.tip(p.into)
	tree := r.git("merge-tree", "--write-tree", base, p.commit)
	commit := r.git("commit-tree", tree, "-p", base, "-m", fmt.Sprintf("%s (#%d)", merged.title, number))
	r.git("update-ref", "refs/heads/"+p.into, commit, base)
	p.mergedAt = r.clock.Now()
	r.close(merged)
	for _, words := range closingWords.FindAllStringSubmatch(merged.body, -1) {
		if closed := r.issueNamed(words[1]); closed != nil {
			r.close(closed)
		}
	}
}
