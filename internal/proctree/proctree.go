// Package proctree runs a program so that it and its descendants end with this
// process at the latest, even if this process is killed.
//
// On Unix a descendant escapes if it leaves its process group, as a daemon does.
package proctree

import (
	"os/exec"
	"sync"
)

// A Tree is a started program with its descendants.
type Tree struct{ kill func() }

// Start starts cmd, whose SysProcAttr it replaces. The terminal's Ctrl-C does
// not reach the tree. The caller waits for cmd as usual, and must call [Tree.Kill].
func Start(cmd *exec.Cmd) (Tree, error) {
	kill, err := start(cmd)
	if err != nil {
		return Tree{}, err
	}
	return Tree{sync.OnceFunc(kill)}, nil
}

// Kill ends every process in the tree. Any goroutine may call it, any number of times.
func (t Tree) Kill() { t.kill() }
