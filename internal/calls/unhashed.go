package calls

import (
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"

	"twofold/internal/prompt"
	"twofold/internal/protocol"
	"twofold/internal/store"
	"twofold/internal/text"
)

// These describe the prompts of the first release, so they must not follow changes to today's.
const (
	listedFieldBytes = 8 << 10
	// listedLineBreak goes on with a field. Any other line break ends it.
	listedLineBreak = "\n    "
)

var (
	listedIssues = regexp.MustCompile(`(?s)<data-[0-9a-f]{12} name="issues">\n(.*?)\n</data-`)
	listedField  = regexp.MustCompile(`(?m)^(id|fix|instruction): (.*(?:` + listedLineBreak + `.*)*)`)
)

// firstReleaseAsked stands in for the hash that an answer of the first release lacks. Its key already follows from the commits
// and the findings. What can still differ is how much of the change is shown, and what a person has since asked of a fixer.
func firstReleaseAsked(dir store.CallDir, q Question) bool {
	raw, _ := os.ReadFile(dir.File(store.PromptFile)) // A lost prompt shows nothing, which costs a call.
	stored := prompt.Readable(string(raw))
	isMissing := func(part string) bool {
		return !strings.Contains(stored, strings.TrimRight(prompt.Readable(part), "\n"))
	}
	if slices.ContainsFunc(q.Shows, isMissing) {
		return false
	}
	return q.Role != protocol.RoleFix || maps.Equal(ordersIn(stored), ordersFor(q.Input.Findings))
}

// order is what a fixer is told to do about one issue, as a prompt lists it.
type order struct{ fix, instruction string }

// ordersIn reads a stored prompt. Like ordersFor, it gives each order by its issue's id.
func ordersIn(stored string) map[string]order {
	orders := map[string]order{}
	list := listedIssues.FindStringSubmatch(stored)
	if list == nil {
		return orders
	}
	id := ""
	for _, field := range listedField.FindAllStringSubmatch(list[1], -1) {
		found := orders[id]
		switch field[1] {
		case "id":
			id = field[2]
			found = order{}
		case "fix":
			found.fix = field[2]
		case "instruction":
			found.instruction = field[2]
		}
		orders[id] = found
	}
	return orders
}

func ordersFor(items []protocol.Item) map[string]order {
	orders := map[string]order{}
	for _, item := range items {
		orders[item.ID] = order{fix: asListed(item.Fix), instruction: asListed(item.Instruction)}
	}
	return orders
}

func asListed(field string) string {
	return prompt.Readable(strings.ReplaceAll(text.Head(field, listedFieldBytes), "\n", listedLineBreak))
}
