package project

import (
	"path"
	"slices"
	"strings"
)

// unitMap finds the units around a path. A unit is known by its place in the list.
type unitMap struct {
	Units
	byDir map[string][]int
	// users has, for each unit, those that are built from it.
	users map[int][]int
}

func (all Units) mapped() unitMap {
	l := unitMap{Units: all, byDir: map[string][]int{}, users: map[int][]int{}}
	for i, unit := range all {
		l.byDir[unit.dir] = append(l.byDir[unit.dir], i)
	}
	for i, unit := range all {
		for _, place := range unit.uses {
			used, found := l.nearest(place, unit.ecosystem)
			// An example is built from the project, but is seldom kept green with it.
			if found && !isExample(unit.dir) {
				l.users[used] = append(l.users[used], i)
			}
		}
	}
	return l
}

func isExample(dir string) bool {
	return slices.ContainsFunc(splitPath(dir), func(part string) bool {
		return slices.Contains([]string{"example", "sample", "demo"}, strings.TrimSuffix(strings.TrimPrefix(part, "_"), "s"))
	})
}

// around lists the units that hold a path, innermost first.
func (l unitMap) around(name string) (units []int) {
	for place := name; ; place = path.Dir(place) {
		units = append(units, l.byDir[place]...)
		if place == path.Dir(place) {
			return units
		}
	}
}

func (l unitMap) nearest(name string, family ecosystem) (unit int, found bool) {
	for _, unit := range l.around(name) {
		if l.Units[unit].ecosystem == family {
			return unit, true
		}
	}
	return 0, false
}

// reach marks a unit, and all that are built from it.
func (l unitMap) reach(unit int, marked map[int]bool) {
	if marked[unit] {
		return
	}
	marked[unit] = true
	for _, user := range l.users[unit] {
		l.reach(user, marked)
	}
}

func (all Units) where(wanted func(unit int) bool) (some Units) {
	for i, unit := range all {
		if wanted(i) {
			some = append(some, unit)
		}
	}
	return some
}

// AffectedBy picks the units at the root, and those whose tests a change to the files can break. Leave documents out of changed.
func (all Units) AffectedBy(changed []string) Units {
	l := all.mapped()
	changed = slices.Sorted(slices.Values(changed))
	rebuilt := map[int]bool{}
	enclosing := map[int]bool{}
	for _, name := range changed {
		around := l.around(name)
		if len(around) == 0 && sourceOf(name) == "" {
			return all // A schema or a setting outside every project may be any one's.
		}
		for _, unit := range around {
			nearest, _ := l.nearest(name, all[unit].ecosystem)
			enclosing[nearest] = true // A server may embed the front end that lies in its folder.
			if all[unit].dir == all[around[0]].dir || all[unit].ecosystem == sourceOf(name) && unit == nearest {
				l.reach(unit, rebuilt)
			}
		}
	}
	isChanged := func(name string) bool {
		_, found := slices.BinarySearch(changed, name)
		return found
	}
	return all.where(func(unit int) bool {
		return all[unit].dir == "." || rebuilt[unit] || enclosing[unit] || slices.ContainsFunc(all[unit].reads, isChanged)
	})
}

// RelockFor gives the commands for the lock files that may be out of date after a change to the files.
func (all Units) RelockFor(changed []string) []string {
	l := all.mapped()
	stale := map[int]bool{}
	for _, name := range changed {
		for family, names := range lockedWith {
			unit, found := l.nearest(name, family)
			if found && slices.Contains(names, path.Base(name)) && !isSample(path.Dir(name)) {
				l.reach(unit, stale)
			}
		}
	}
	return all.where(func(unit int) bool { return stale[unit] }).Commands().Relock
}

// Unchecked picks the source files that are in no project of their language which a check tests or builds on.
func (all Units) Unchecked(files []string) []string {
	l := all.mapped()
	isChecked := make([]bool, len(all))
	for unit := range all {
		reached := map[int]bool{}
		l.reach(unit, reached)
		for user := range reached {
			isChecked[unit] = isChecked[unit] || len(all[user].Checks) > 0
		}
	}
	return slices.DeleteFunc(slices.Clone(files), func(name string) bool {
		own, inOwn := l.nearest(name, sourceOf(name))
		_, underMake := l.nearest(name, anyLanguage)
		return sourceOf(name) == "" || isSample(path.Dir(name)) || underMake || inOwn && isChecked[own]
	})
}

// KeepingChecksOf adds the earlier units whose code is still in the tree and has lost its check: deleting a test script passes nothing.
func (all Units) KeepingChecksOf(earlier Units, tree Tree) Units {
	kept := slices.Clone(all)
	now := all.Commands().Checks
	for _, old := range earlier {
		if !slices.ContainsFunc(old.Checks, func(check string) bool { return !slices.Contains(now, check) }) {
			continue
		}
		same := func(unit Unit) bool { return unit.dir == old.dir && unit.ecosystem == old.ecosystem }
		hasHeir := slices.ContainsFunc(all, func(unit Unit) bool { return same(unit) && len(unit.Checks) > 0 })
		if !hasHeir && slices.ContainsFunc(all.Unchecked(folder{Tree: tree, dir: old.dir}.filesBelow()), old.tests) {
			kept = append(slices.DeleteFunc(kept, same), old)
		}
	}
	return kept
}

func (u Unit) tests(source string) bool {
	return u.ecosystem == anyLanguage || u.ecosystem == sourceOf(source)
}
