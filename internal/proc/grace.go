package proc

import "time"

// How long each step of ending a process may take. The longest chain stays under shutdownLimit.
const (
	// flushGrace is for output to end after the process has.
	flushGrace = 250 * time.Millisecond
	// lingerGrace is for a process to exit after it has given its result.
	lingerGrace = 2 * time.Second
	// briefGrace is for a brief process to finish after it was cancelled or abandoned.
	briefGrace = 2 * time.Second
	// interruptGrace lies between Spec.FirstSignal and SIGTERM.
	interruptGrace = 3 * time.Second
	// terminateGrace lies between SIGTERM and SIGKILL.
	terminateGrace = 2 * time.Second
	// hurriedGrace replaces it when nobody waits for a result. It is enough for git to remove its locks.
	hurriedGrace = 200 * time.Millisecond
	// killGrace bounds the wait for a process that the kernel cannot end at once.
	killGrace = 2 * time.Second
	// shutdownLimit lies between the first signal and a forced exit.
	shutdownLimit = 9 * time.Second
)
