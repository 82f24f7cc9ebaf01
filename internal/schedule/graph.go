// Package schedule runs items of work as early as their dependencies allow. It knows only the graph.
package schedule

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Item is one piece of work. It starts after the items in After, and never beside one that Holds a name that it holds.
type Item struct {
	ID    string
	After []string
	Holds []string
}

// DependencyError is a fault in what one item starts after.
type DependencyError struct{ ID, problem string }

func (e *DependencyError) Error() string { return e.problem }

// Validate names every duplicate id and unknown dependency, and a cycle in each tangle, one error to a line.
func Validate(items []Item) error {
	var problems []error
	after := map[string][]string{}
	for _, item := range items {
		if _, taken := after[item.ID]; taken {
			problems = append(problems, fmt.Errorf("the id %q is used more than once", item.ID))
		}
		after[item.ID] = append(after[item.ID], item.After...)
	}
	for _, item := range items {
		for _, id := range item.After {
			if _, known := after[id]; !known {
				problems = append(problems, &DependencyError{ID: item.ID, problem: fmt.Sprintf("%q depends on %q, which does not exist", item.ID, id)})
			}
		}
	}
	visited := map[string]bool{}
	for _, item := range items {
		if cycle := findCycle(after, visited, nil, item.ID); cycle != nil {
			problems = append(problems, &DependencyError{ID: cycle[0], problem: "the dependencies form a cycle: " + strings.Join(cycle, " -> ")})
		}
	}
	return errors.Join(problems...)
}

func findCycle(after map[string][]string, visited map[string]bool, trail []string, id string) []string {
	if start := slices.Index(trail, id); start >= 0 {
		return append(trail[start:], id)
	}
	if visited[id] {
		return nil
	}
	visited[id] = true
	for _, next := range after[id] {
		if cycle := findCycle(after, visited, append(trail, id), next); cycle != nil {
			return cycle
		}
	}
	return nil
}

// byUrgency puts first the items with the longest chain waiting on them, and otherwise keeps the order.
func byUrgency(items []Item) []Item {
	dependants := map[string][]string{}
	for _, item := range items {
		for _, id := range item.After {
			dependants[id] = append(dependants[id], item.ID)
		}
	}
	lengths := map[string]int{}
	var chain func(id string) int
	chain = func(id string) int {
		if lengths[id] == 0 {
			longest := 0
			for _, dependant := range dependants[id] {
				longest = max(longest, chain(dependant))
			}
			lengths[id] = longest + 1
		}
		return lengths[id]
	}
	return slices.SortedStableFunc(slices.Values(items), func(a, b Item) int { return chain(b.ID) - chain(a.ID) })
}
