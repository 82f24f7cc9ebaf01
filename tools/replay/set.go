package main

import (
	"crypto/sha256"
	_ "embed"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"twofold/internal/git"
	"twofold/internal/text"
)

//go:embed commits.toml
var builtInSet string

const maxSetBytes = 4 << 20

// kind says whether a commit is known to have brought a bug.
type kind string

const (
	kindBug      kind = "bug"
	kindOrdinary kind = "ordinary"
)

var kinds = []kind{kindBug, kindOrdinary}

// part says whether prompts may be tuned on a commit.
type part string

const (
	partTune    part = "tune"
	partHeldOut part = "held-out"
)

var parts = []part{partTune, partHeldOut}

// commit is one entry of the set. The report leaves out what would give away a held-out bug.
type commit struct {
	Repo     string `toml:"repo" json:"repo"`
	ID       git.ID `toml:"id" json:"id"`
	Language string `toml:"language" json:"language"`
	Kind     kind   `toml:"kind" json:"kind"`
	Part     part   `toml:"part" json:"part"`
	FixedBy  git.ID `toml:"fixed_by" json:"-"`
	About    string `toml:"about" json:"-"`
}

func (c commit) String() string { return c.Repo + " " + c.ID.Short() }

// folder is a name that tells an agent nothing about the commit.
func (c commit) folder() string { return digest([]byte(c.Repo + " " + string(c.ID)))[:12] }

func digest(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content)) }

// readSet reads the built-in set if file is empty.
func readSet(file string) ([]commit, error) {
	if file == "" {
		return parseSet("the built-in set", builtInSet)
	}
	content, err := text.ReadFile(file, maxSetBytes)
	if err != nil {
		return nil, usageError("the set cannot be read: "+err.Error(), "give -set the path of a TOML file")
	}
	return parseSet(file, content)
}

func parseSet(name, content string) ([]commit, error) {
	var set struct {
		Commits []commit `toml:"commit"`
	}
	err := toml.NewDecoder(strings.NewReader(content)).DisallowUnknownFields().Decode(&set)
	if err != nil {
		return nil, usageError(name+describeTOMLError(err),
			"write each commit as a [[commit]] table with the strings repo, id, language, kind, part, about and, for a bug, fixed_by")
	}
	numbers := map[git.ID]int{}
	for index, one := range set.Commits {
		place := fmt.Sprintf("%s, commit %d: ", name, index+1)
		problem, cure := one.problem()
		if problem != "" {
			return nil, usageError(place+problem, cure)
		}
		if earlier, seen := numbers[one.ID]; seen {
			return nil, usageError(fmt.Sprintf("%sit repeats commit %d", place, earlier), "remove one of the two")
		}
		numbers[one.ID] = index + 1
	}
	return set.Commits, nil
}

func describeTOMLError(err error) string {
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		first := unknown.Errors[0]
		line, _ := first.Position()
		return fmt.Sprintf(", line %d: unknown key %s", line, strings.Join(first.Key(), "."))
	}
	if broken, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := broken.Position()
		return fmt.Sprintf(", line %d: %v", line, err)
	}
	return ": " + err.Error()
}

var (
	repoPattern = regexp.MustCompile(`^\w[\w-]*/[\w.-]*\w[\w.-]*$`)
	// A server hands out a commit only by its whole id.
	idPattern = regexp.MustCompile(`^[0-9a-f]{40}$`)
)

// problem is empty for an entry that can be replayed.
func (c commit) problem() (problem, cure string) {
	const wholeID = "give all 40 digits, as `git rev-parse` prints them"
	switch {
	case !repoPattern.MatchString(c.Repo):
		return fmt.Sprintf("repo is %q", c.Repo), `write it as "owner/name"`
	case !idPattern.MatchString(string(c.ID)):
		return fmt.Sprintf("id is %q", c.ID), wholeID
	case strings.TrimSpace(c.Language) == "":
		return "it has no language", `name one, such as "Go"`
	case !slices.Contains(kinds, c.Kind):
		return fmt.Sprintf("kind is %q", c.Kind), `write "bug" or "ordinary"`
	case !slices.Contains(parts, c.Part):
		return fmt.Sprintf("part is %q", c.Part), `write "tune" or "held-out"`
	case c.Kind == kindBug && !idPattern.MatchString(string(c.FixedBy)):
		return fmt.Sprintf("fixed_by is %q", c.FixedBy), "name the commit that fixed the bug; " + wholeID
	case c.Kind == kindOrdinary && c.FixedBy != "":
		return "an ordinary commit has fixed_by", `remove it, or write kind = "bug"`
	case strings.TrimSpace(c.About) == "" || strings.ContainsAny(c.About, "\r\n"):
		return "about is not one line", "describe the bug, or the ordinary change, in one line"
	}
	return "", ""
}

// choose keeps the commits of one part and kind, either of which may be all.
func choose(set []commit, wantedPart, wantedKind string) ([]commit, error) {
	var chosen []commit
	for _, one := range set {
		inPart := wantedPart == all || one.Part == part(wantedPart)
		ofKind := wantedKind == all || one.Kind == kind(wantedKind)
		if inPart && ofKind {
			chosen = append(chosen, one)
		}
	}
	if len(chosen) == 0 {
		return nil, usageError(fmt.Sprintf("the set has no commit for -part %s -kind %s", wantedPart, wantedKind), "choose others, or name another set with -set FILE")
	}
	return chosen, nil
}
