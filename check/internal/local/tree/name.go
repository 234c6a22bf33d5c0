package tree

import (
	"iter"
	"path"
	"strings"
)

// LeavesRoot reports whether a clean name climbs above the root.
func LeavesRoot(name string) bool { return name == ".." || strings.HasPrefix(name, "../") }

// Within returns the path from dir to a clean name, if that is below it.
func Within(dir, name string) (below string, ok bool) {
	if dir == "." {
		return name, !LeavesRoot(name)
	}
	return strings.CutPrefix(name, dir+"/")
}

// Holds reports whether a clean name is that of dir, or of something below it.
func Holds(dir, name string) bool {
	_, isBelow := Within(dir, name)
	return isBelow || name == dir
}

// FoldersAbove returns the folders that hold a clean name, from the nearest to the root.
func FoldersAbove(name string) (dirs []string) {
	for name != "." {
		name = path.Dir(name)
		dirs = append(dirs, name)
	}
	return dirs
}

// clean takes a leading "/" for the root.
func clean(name string) string { return path.Clean(strings.TrimLeft(name, "/")) }

// CleanAddress returns a path from the root as a browser does, which stops there and keeps a folder's final slash.
func CleanAddress(address string) string {
	cleaned := path.Join("/", address)
	_, last := path.Split(address)
	namesFolder := last == "" || last == "." || last == ".."
	if namesFolder && cleaned != "/" {
		return cleaned + "/"
	}
	return cleaned
}

// segments yields the parts of a clean name, and none for the root.
func segments(name string) iter.Seq[string] {
	return func(yield func(string) bool) {
		if name != "." {
			strings.SplitSeq(name, "/")(yield)
		}
	}
}

// WithExtensions returns the names that a file may have.
func WithExtensions(stem string, extensions ...string) (names []string) {
	for _, extension := range extensions {
		names = append(names, stem+extension)
	}
	return names
}
