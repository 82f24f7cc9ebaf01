package proc

// identity tells a process from a later one with the same id.
type identity struct {
	pid int
	// began is in the system's own unit, and only good for comparing.
	began uint64
}

// process is one row of the system's process table.
type process struct {
	identity
	parent, session int
	// zombie is a process that has ended and waits for its parent to notice.
	zombie bool
}

// Alive says whether a process with this id is running. A zombie is not.
func Alive(pid int) bool {
	if pid <= 0 {
		return false
	}
	found, ok := readProcess(pid)
	return ok && !found.zombie
}
