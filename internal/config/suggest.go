package config

import (
	"fmt"
	"strings"
)

// suggest is the cure for a name that is not among the known ones.
func suggest(name string, known []string) string {
	best := ""
	least := min(2, len(name)/2) + 1
	for _, candidate := range known {
		if d := distance(strings.ToLower(name), candidate); d < least {
			best = candidate
			least = d
		}
	}
	if best != "" {
		return fmt.Sprintf("did you mean `%s`?", best)
	}
	return "use one of: " + strings.Join(known, ", ")
}

// distance counts the bytes to insert, delete or replace to make b from a.
func distance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
