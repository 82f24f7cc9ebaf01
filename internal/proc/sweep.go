package proc

import "slices"

// Sweep ends whatever a dead Twofold left running for this owner. This process's own children stay.
func Sweep(owner string) { endAbandoned(newTree(ownerMark(owner))) }

// endAbandoned ends a tree that nobody waits for. Its brief processes may finish first.
func endAbandoned(abandoned *tree) {
	running := func() []process {
		return slices.DeleteFunc(abandoned.members(readTable()), func(p process) bool { return hasMark(p.pid, instanceMark) })
	}
	if len(running()) == 0 {
		return
	}
	isBrief := func(p process) bool { return hasMark(p.pid, briefMark(abandoned.mark)) }
	endAll(func() []process { return slices.DeleteFunc(running(), isBrief) }, hurriedGrace)
	pollUntil(briefGrace, func() bool { return len(running()) == 0 })
	endAll(running, hurriedGrace)
}
