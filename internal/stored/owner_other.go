//go:build !unix

package stored

import (
	"io/fs"
	"os"
)

func keepOwner(*os.File, fs.FileInfo) {}
