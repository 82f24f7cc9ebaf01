package rig

import "golang.org/x/sys/unix"

// memoryDir is a folder in memory that can stand in for /tmp. A container's is often small, and runs no programs.
func memoryDir() (dir string, ok bool) {
	const shared = "/dev/shm"
	const roomNeeded = 4 << 30
	var system unix.Statfs_t
	if unix.Statfs(shared, &system) != nil || unix.Access(shared, unix.W_OK) != nil {
		return "", false
	}
	runsPrograms := system.Flags&unix.ST_NOEXEC == 0
	return shared, runsPrograms && float64(system.Bavail)*float64(system.Bsize) >= roomNeeded
}
