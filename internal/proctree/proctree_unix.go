//go:build unix

package proctree

import (
	"fmt"
	"os/exec"
	"syscall"

	"github.com/kballard/go-shellquote"
)

// Split splits a command line into words as the system's shell would, but
// expands nothing.
func Split(command string) ([]string, error) { return shellquote.Split(command) }

// start puts cmd in the process group of a watchdog. That waits on a pipe, which
// the kernel closes however this process ends, and then kills its own group. It
// also keeps the group's number from being reused before the kill.
func start(cmd *exec.Cmd) (kill func(), err error) {
	watchdog := exec.Command("/bin/sh", "-c", "read _; kill -s KILL 0")
	watchdog.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if _, err := watchdog.StdinPipe(); err != nil {
		return nil, err
	}
	if err := watchdog.Start(); err != nil {
		return nil, fmt.Errorf("starting its watchdog: %w", err)
	}
	group := watchdog.Process.Pid
	kill = func() {
		_ = syscall.Kill(-group, syscall.SIGKILL) // fails only if all have ended
		_ = watchdog.Wait()                       // reports that it was killed
	}

	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: group}
	if err := cmd.Start(); err != nil {
		kill()
		return nil, err
	}
	return kill, nil
}
