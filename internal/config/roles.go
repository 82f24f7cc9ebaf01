package config

import (
	"fmt"
	"slices"
)

// Roles says who does what. Reviewers has two seats: the first side and the second.
type Roles struct {
	Planner   Seat   `toml:"planner" json:"planner"`
	Coder     Seat   `toml:"coder" json:"coder"`
	QA        Seat   `toml:"qa" json:"qa"`
	Fixer     Seat   `toml:"fixer" json:"fixer"`
	Reviewers []Seat `toml:"reviewers" json:"reviewers"`
}

// Seats lists every seat.
func (r Roles) Seats() []Seat {
	return append([]Seat{r.Planner, r.Coder, r.QA, r.Fixer}, r.Reviewers...)
}

// Block is the roles as they are written in a file.
func (r Roles) Block() string {
	seat := func(s Seat) string { return quote(string(s)) }
	return fmt.Sprintf("[roles]\nplanner = %s\ncoder = %s\nqa = %s\nfixer = %s\nreviewers = [%s, %s]\n",
		seat(r.Planner), seat(r.Coder), seat(r.QA), seat(r.Fixer), seat(r.Reviewers[0]), seat(r.Reviewers[1]))
}

// RolesFor seats some CLIs, of which there must be one. The earliest in CLIKinds does the work, and the next is its rival.
func RolesFor(usable ...AgentKind) Roles {
	ranked := slices.DeleteFunc(slices.Clone(CLIKinds), func(kind AgentKind) bool { return !slices.Contains(usable, kind) })
	thinker := Seat(ranked[0])
	worker := Seat(ranked[0])
	if ranked[0] == KindClaude {
		thinker = "claude:opus"
		worker = "claude:sonnet"
	}
	rival := worker
	if len(ranked) > 1 {
		rival = Seat(ranked[1])
	}
	return Roles{Planner: thinker, Coder: worker, QA: worker, Fixer: worker, Reviewers: []Seat{thinker, rival}}
}
