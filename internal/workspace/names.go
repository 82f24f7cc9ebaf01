package workspace

import "slices"

func holds(sorted []string, name string) bool {
	_, found := slices.BinarySearch(sorted, name)
	return found
}

// storable is a file's name as the run's state gives it back. JSON replaces each byte that is not UTF-8.
func storable(name string) string { return string([]rune(name)) }

func allStorable(names []string) (stored []string) {
	for _, name := range names {
		stored = append(stored, storable(name))
	}
	return stored
}

// isListed is holds for a list in the run's state.
func isListed(stored []string, name string) bool { return holds(stored, storable(name)) }

// split takes the picked names out of the rest.
func split(names []string, picked func(string) bool) (rest, picks []string) {
	for _, name := range names {
		if picked(name) {
			picks = append(picks, name)
		} else {
			rest = append(rest, name)
		}
	}
	return rest, picks
}
