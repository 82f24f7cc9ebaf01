package config

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"
	"unicode"

	"twofold/internal/protocol"
)

// The upper limits are far above any sensible value. They catch a slip of the finger.
const (
	MaxRounds  = 100
	maxRetries = 100
	MaxJobs    = 64
	MaxCalls   = 1_000_000
	maxTimeout = 24 * time.Hour
)

// problem is a wrong setting, before its place in a file is known.
type problem struct{ key, message, cure string }

func wrong(key, complaint, cure string) *problem {
	return &problem{key: key, message: fmt.Sprintf("`%s` %s", key, complaint), cure: cure}
}

func (c *Config) firstProblem() *problem {
	return cmp.Or(
		checkCommands("checks", c.Checks), checkCommands("setup", c.Setup), checkCommands("relock", c.Relock),
		checkPatterns("copy", c.Copy), checkPatterns("exclude", c.Exclude), checkFocus(c.Focus), checkPrefix(c.CommitPrefix),
		checkBudget(c.Budget), checkAskFrom(c.AskFrom), checkDelivery(c.Deliver), c.Forge.check(),
		checkRange("rounds", c.Rounds, 1, MaxRounds), checkRange("qa_retries", c.QARetries, 0, maxRetries),
		checkRange("jobs", c.Jobs, 1, MaxJobs),
		checkTimeout("call_timeout", c.CallTimeout), checkTimeout("check_timeout", c.CheckTimeout),
		checkPatience(c.Patience()), checkNetwork(c.Network), c.checkAgents(), c.checkRoles(),
	)
}

func checkCommands(key string, commands []string) *problem {
	for _, command := range commands {
		// An empty check would always pass.
		if strings.TrimSpace(command) == "" || strings.ContainsRune(command, 0) {
			return wrong(key, fmt.Sprintf("holds %q, which is no command", command), fmt.Sprintf("remove it; `%s = []` means none", key))
		}
	}
	return nil
}

func checkPatterns(key string, patterns []string) *problem {
	for _, pattern := range patterns {
		parts := strings.Split(strings.TrimPrefix(pattern, "!"), "/")
		switch {
		case strings.TrimSpace(pattern) == "" || strings.ContainsFunc(pattern, unicode.IsControl):
			return wrong(key, fmt.Sprintf("holds %q, which is no pattern", pattern), "write each pattern as one line of a .gitignore file")
		case parts[0] == "~" || slices.Contains(parts, "..") || slices.Contains(parts, ".git"):
			return wrong(key, fmt.Sprintf("holds %q, which is outside the repository's files", pattern),
				"name files in the checkout; a `setup` command can fetch others")
		case parts[0] == ".":
			return wrong(key, fmt.Sprintf("holds %q, which as a gitignore pattern matches nothing", pattern),
				"start it with / and not ./ to name a path from the root")
		}
	}
	return nil
}

// MaxPrefixBytes leaves a subject room to say something.
const MaxPrefixBytes = 40

// IsCommitPrefix says that the text can begin a commit's subject.
func IsCommitPrefix(prefix string) bool {
	return len(prefix) <= MaxPrefixBytes && !strings.ContainsFunc(prefix, unicode.IsControl)
}

func checkPrefix(prefix string) *problem {
	if !IsCommitPrefix(prefix) {
		return wrong("commit_prefix", fmt.Sprintf("is %q", prefix), fmt.Sprintf("give one line of up to %d bytes", MaxPrefixBytes))
	}
	return nil
}

func checkFocus(areas []protocol.Focus) *problem {
	if areas != nil && len(areas) == 0 {
		return wrong("focus", "is empty, which leaves the first side no reviewer", "name an area, or remove the key for the usual team")
	}
	var known []string
	for _, area := range protocol.TeamAreas {
		known = append(known, string(area))
	}
	for i, area := range areas {
		switch {
		case area == protocol.FocusAll:
			return wrong("focus", `names "all", which is no area`, "for one reviewer on each side, set quick = true")
		case !slices.Contains(protocol.TeamAreas, area):
			return wrong("focus", fmt.Sprintf("names the unknown area %q", area), suggest(string(area), known))
		case slices.Contains(areas[:i], area):
			return wrong("focus", fmt.Sprintf("names %q twice", area), "name each area once")
		}
	}
	return nil
}

func checkAskFrom(least protocol.Severity) *problem {
	if least != "" && least.Rank() < protocol.Medium.Rank() {
		return wrong("ask_from", fmt.Sprintf("is %q", least), `give "medium", "high" or "critical"`)
	}
	return nil
}

func checkBudget(usd float64) *problem {
	if usd < 0 || math.IsNaN(usd) || math.IsInf(usd, 0) {
		return wrong("budget", fmt.Sprintf("is %v", usd), "give an amount in US dollars, or 0 for no limit")
	}
	return nil
}

func checkRange(key string, value, least, most int) *problem {
	if value < least || value > most {
		return wrong(key, fmt.Sprintf("is %d", value), fmt.Sprintf("give a number from %d to %d", least, most))
	}
	return nil
}

func checkTimeout(key string, timeout Duration) *problem {
	if timeout.Duration <= 0 || timeout.Duration > maxTimeout {
		return wrong(key, "is "+timeout.String(), `give a duration above zero and up to "24h"`)
	}
	return nil
}

func checkPatience(patience time.Duration) *problem {
	if patience < 0 || patience > maxTimeout {
		return wrong("retry_for", "is "+patience.String(), `give a duration from "0s" to "24h"`)
	}
	return nil
}

func (c *Config) checkAgents() *problem {
	for _, name := range slices.Sorted(maps.Keys(c.Agents)) {
		if problem := c.Agents[name].check(name); problem != nil {
			return problem
		}
	}
	return nil
}

func (c *Config) checkRoles() *problem {
	roles := c.Roles
	if len(roles.Reviewers) != 2 {
		return wrong("roles.reviewers", fmt.Sprintf("needs exactly two seats, and has %d", len(roles.Reviewers)),
			`name the first side and the second, which may be the same agent: reviewers = ["claude:opus", "codex"]`)
	}
	return cmp.Or(
		c.checkSeat("roles.planner", roles.Planner), c.checkSeat("roles.coder", roles.Coder),
		c.checkSeat("roles.qa", roles.QA), c.checkSeat("roles.fixer", roles.Fixer),
		c.checkSeat("roles.reviewers", roles.Reviewers[0]), c.checkSeat("roles.reviewers", roles.Reviewers[1]),
	)
}

func (c *Config) checkSeat(key string, seat Seat) *problem {
	if _, known := c.Agents[seat.Agent()]; !known {
		return wrong(key, fmt.Sprintf("names the unknown agent %q", seat.Agent()),
			suggest(seat.Agent(), slices.Sorted(maps.Keys(c.Agents)))+" (a seat is AGENT or AGENT:MODEL; [agents.NAME] in your own config file adds an agent)")
	}
	// A repository may choose the model, which becomes an argument and must not pass for a flag.
	model := seat.Model()
	unprintable := func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsPrint(r) }
	if string(seat) == seat.Agent()+":" || strings.HasPrefix(model, "-") || strings.ContainsFunc(model, unprintable) {
		return wrong(key, fmt.Sprintf("names the model %q", model), `write AGENT or AGENT:MODEL, with no spaces, such as "claude:opus"`)
	}
	return nil
}

// Usable says that settings which were stored are whole.
func (c Config) Usable() bool {
	c.Copy = nil // It also has the lines of .worktreeinclude, which may hold anything.
	return c.firstProblem() == nil
}
