//go:build unix

package stored

import (
	"io/fs"
	"os"
	"syscall"
)

// keepOwner is for root in a container, who would otherwise take the file from its user.
func keepOwner(file *os.File, existing fs.FileInfo) {
	if stat, ok := existing.Sys().(*syscall.Stat_t); ok {
		_ = file.Chown(int(stat.Uid), int(stat.Gid)) // Others may not give a file away.
	}
}
