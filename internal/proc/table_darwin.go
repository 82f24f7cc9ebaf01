package proc

import (
	"os"

	"golang.org/x/sys/unix"
)

func readTable() []process {
	rows, _ := unix.SysctlKinfoProcSlice("kern.proc.uid", os.Geteuid())
	table := make([]process, len(rows))
	for i := range rows {
		table[i] = processOf(&rows[i])
	}
	return table
}

func readProcess(pid int) (process, bool) {
	row, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil || int(row.Proc.P_pid) != pid {
		return process{}, false
	}
	return processOf(row), true
}

// stateZombie is SZOMB in sys/proc.h.
const stateZombie = 5

func processOf(row *unix.KinfoProc) process {
	pid := int(row.Proc.P_pid)
	session, _ := unix.Getsid(pid)
	return process{
		identity: identity{pid: pid, began: uint64(row.Proc.P_starttime.Nano())},
		parent:   int(row.Eproc.Ppid), session: session, zombie: row.Proc.P_stat == stateZombie,
	}
}

// environOf is the NUL-separated arguments and environment that a process began with, or empty if they cannot be read.
func environOf(pid int) string {
	environ, _ := unix.SysctlRaw("kern.procargs2", pid)
	return string(environ)
}

// adoptOrphans is not possible here: orphans always go to launchd.
func adoptOrphans() bool { return false }

func setAdopting(bool) bool { return false }
