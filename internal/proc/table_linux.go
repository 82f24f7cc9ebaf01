package proc

import (
	"bytes"
	"errors"
	"os"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// readTable leaves out the processes that can be in no tree.
func readTable() []process {
	dir, err := os.Open("/proc")
	if err != nil {
		return nil
	}
	defer dir.Close()
	names, _ := dir.Readdirnames(-1)
	table := make([]process, 0, len(names))
	ownSession, _ := unix.Getsid(0)
	for _, name := range names {
		if pid, err := strconv.Atoi(name); err == nil && !isBystander(pid, ownSession) {
			if found, ok := readProcess(pid); ok {
				table = append(table, found)
			}
		}
	}
	return table
}

// isBystander costs a fraction of readProcess. Every tree starts in a new session, and no process can join another one.
// That rules out this session, and session 0, which has the kernel's threads and what was started outside a container.
func isBystander(pid, ownSession int) bool {
	session, err := unix.Getsid(pid)
	return err == nil && (session == 0 || session == ownSession)
}

// Positions in /proc/PID/stat, counted from the field after the program's name.
const (
	statState   = 0
	statParent  = 1
	statSession = 3
	statThreads = 17
	statBegan   = 19
)

func readProcess(pid int) (process, bool) {
	// Three system calls, where os.ReadFile makes nine: this runs for every process on the machine.
	fd, err := unix.Open("/proc/"+strconv.Itoa(pid)+"/stat", unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return process{}, false
	}
	defer unix.Close(fd)
	var buffer [1024]byte
	n, _ := unix.Read(fd, buffer[:])
	stat := buffer[:max(n, 0)]
	// The name is in parentheses, and may itself hold anything.
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	if len(fields) <= statBegan {
		return process{}, false
	}
	found := process{identity: identity{pid: pid}}
	found.parent, _ = strconv.Atoi(fields[statParent])
	found.session, _ = strconv.Atoi(fields[statSession])
	found.began, _ = strconv.ParseUint(fields[statBegan], 10, 64)
	// A process whose first thread has exited shows as a zombie while its others run.
	found.zombie = fields[statState] == "X" || fields[statState] == "Z" && fields[statThreads] == "1"
	return found, true
}

// environOf is the NUL-separated environment that a process began with, or empty if it cannot be read.
func environOf(pid int) string {
	environ, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/environ")
	return string(environ)
}

// adoptOrphans makes this process, not init, the parent of descendants that lose theirs.
// It declines where strangers could come that way: as a container's init, or with children inherited from a shell.
func adoptOrphans() bool {
	err := unix.Waitid(unix.P_ALL, 0, &unix.Siginfo{}, unix.WEXITED|unix.WNOHANG|unix.WNOWAIT, nil)
	return errors.Is(err, unix.ECHILD) && os.Getpid() != 1 && setAdopting(true)
}

// setAdopting says whether the system took the setting.
func setAdopting(adopt bool) bool {
	var flag uintptr
	if adopt {
		flag = 1
	}
	return unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, flag, 0, 0, 0) == nil
}
