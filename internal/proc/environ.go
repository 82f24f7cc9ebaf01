package proc

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
)

// repositoryVariables are set by git for its hooks and aliases. They would point every child at the user's index.
var repositoryVariables = []string{
	"GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_COMMON_DIR", "GIT_CONFIG", "GIT_DIR", "GIT_GRAFT_FILE",
	"GIT_IMPLICIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_INTERNAL_SUPER_PREFIX", "GIT_NAMESPACE",
	"GIT_NO_REPLACE_OBJECTS", "GIT_OBJECT_DIRECTORY", "GIT_PREFIX", "GIT_QUARANTINE_PATH",
	"GIT_REPLACE_REF_BASE", "GIT_SHALLOW_FILE", "GIT_WORK_TREE",
}

// GiteaToken names the variable that only Twofold itself reads.
const GiteaToken = "GITEA_TOKEN"

// gitHubTokens are read by gh, which a project's own commands may run.
var gitHubTokens = []string{"GH_TOKEN", "GITHUB_TOKEN", "GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"}

// Environ is os.Environ without Gitea's token, and without the variables that tie git to one repository.
func Environ() []string {
	return without(os.Environ(), slices.Concat(repositoryVariables, []string{GiteaToken}))
}

// AgentEnviron is Environ without any forge's token.
func AgentEnviron() []string { return without(Environ(), gitHubTokens) }

func without(env, names []string) []string {
	return slices.DeleteFunc(env, func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(names, name)
	})
}

// marksVariable holds a child's marks, separated by spaces. Inherited marks stay, so Twofolds can nest.
const marksVariable = "TWOFOLD_MARKS"

// instanceMark is on every child of this process.
var instanceMark = rand.Text()

var childCount atomic.Int64

func newChildMark() string { return fmt.Sprintf("%s.%d", instanceMark, childCount.Add(1)) }

// briefMark goes beside mark on a brief child.
func briefMark(mark string) string { return mark + ".brief" }

func ownerMark(owner string) string {
	sum := sha256.Sum256([]byte(owner))
	return fmt.Sprintf("%x", sum[:12])
}

type ownerKey struct{}

// WithOwner marks the processes that are run with the returned context, so that Sweep can find them.
// The owner must be unique on the machine, as the path of a run's directory is.
func WithOwner(ctx context.Context, owner string) context.Context {
	return context.WithValue(ctx, ownerKey{}, owner)
}

func childEnviron(ctx context.Context, spec Spec, childMark string) []string {
	env := slices.Clone(spec.Env)
	if env == nil {
		env = Environ()
	}
	if dir, err := filepath.Abs(spec.Dir); spec.Dir != "" && err == nil {
		env = append(env, "PWD="+dir)
	}
	groups := []string{instanceMark}
	if owner, ok := ctx.Value(ownerKey{}).(string); ok {
		groups = append(groups, ownerMark(owner))
	}
	marks := append(strings.Fields(os.Getenv(marksVariable)), childMark)
	for _, mark := range groups {
		marks = append(marks, mark)
		if spec.Brief {
			marks = append(marks, briefMark(mark))
		}
	}
	return append(env, marksVariable+"="+strings.Join(marks, " "))
}

// hasMark says whether a process was started with the mark.
func hasMark(pid int, mark string) bool {
	for entry := range strings.SplitSeq(environOf(pid), "\x00") {
		if marks, ok := strings.CutPrefix(entry, marksVariable+"="); ok {
			return slices.Contains(strings.Fields(marks), mark)
		}
	}
	return false
}
