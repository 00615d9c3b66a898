//go:build !unix

package atomicfile

import (
	"errors"
	"io/fs"
	"os"
)

// Only Unix has paths for descriptors.
func duplicate(int, string) (*os.File, error) { return nil, errors.ErrUnsupported }

// A new file takes its access rights from its directory.
func inherit(*os.File, fs.FileInfo) {}
