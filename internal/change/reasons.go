package change

import (
	"fmt"
	"slices"
	"strings"

	"twofold/internal/text"
)

// maxReasons keeps the list of what is left out from costing what leaving it out has saved.
const maxReasons = 200

// Reasons gives "FILE (REASON)" for each file that is left out, in order. Too many are counted by folder.
func (c Change) Reasons() (lines []string) {
	type group struct {
		place  string
		reason Reason
	}
	members := map[group][]string{}
	for file, reason := range c.LeftOut {
		g := group{place: file, reason: reason}
		if folder, _, inFolder := strings.Cut(file, "/"); inFolder && len(c.LeftOut) > maxReasons {
			g.place = folder + "/"
		}
		members[g] = append(members[g], file)
	}
	for g, files := range members {
		name := files[0]
		if len(files) > 1 {
			name = fmt.Sprintf("%s: %d files", g.place, len(files))
		}
		lines = append(lines, fmt.Sprintf("%s (%s)", name, g.reason))
	}
	slices.Sort(lines)
	if len(lines) > maxReasons {
		return append(lines[:maxReasons], "and "+text.Count(len(lines)-maxReasons, "other"))
	}
	return lines
}
