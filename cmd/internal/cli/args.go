package cli

import (
	"fmt"
	"reflect"

	"github.com/alecthomas/kong"
)

// Args returns the flags that another command needs to drive in the same way. The
// type of each must print as it is typed.
func (f DriveFlags) Args() (args []string) {
	for _, flag := range kong.Must(&f, kong.NoDefaultHelp()).Model.Flags {
		if !Given(flag.Name) {
			continue
		}
		if text := fmt.Sprint(reflect.Indirect(flag.Target)); text != flag.Default {
			args = append(args, "--"+flag.Name, text)
		}
	}
	return args
}
