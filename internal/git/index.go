package git

import (
	"context"
	"path"
	"strings"
)

// An Index lists what git tracks in a checkout. Names are slash-separated paths from its root.
type Index struct {
	// submodules has a key for every tracked file, and for every folder above one.
	submodules map[string]bool
}

// ReadIndex asks git about the checkout at root.
func ReadIndex(ctx context.Context, root string) (*Index, error) {
	const submoduleMode = "160000 "
	x := &Index{submodules: map[string]bool{".": false}}
	err := Command{Dir: root, Args: []string{"ls-files", "--stage"}}.EachLine(ctx, func(line string) {
		_, name, _ := strings.Cut(line, "\t")
		name = Unquote(name)
		x.submodules[name] = strings.HasPrefix(line, submoduleMode)
		for dir := path.Dir(name); !x.Has(dir); dir = path.Dir(dir) {
			x.submodules[dir] = false
		}
	})
	return x, err
}

// Has reports whether git tracks a file, or something in a folder.
func (x *Index) Has(name string) bool {
	_, has := x.submodules[name]
	return has
}

// SubmoduleOf returns the submodule that a name is in, or "".
func (x *Index) SubmoduleOf(name string) string {
	for dir := path.Dir(name); dir != "." && dir != "/"; dir = path.Dir(dir) {
		if x.submodules[dir] {
			return dir
		}
	}
	return ""
}

// Covers reports whether a clone would have a name: it is tracked, or is left to a submodule.
func (x *Index) Covers(name string) bool { return x.Has(name) || x.SubmoduleOf(name) != "" }
