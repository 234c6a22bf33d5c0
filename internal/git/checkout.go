package git

import (
	"context"
	"path"
	"strings"
	"sync"
)

// maxCommits keeps a check quick in a large repository.
const maxCommits = 10_000

// A Checkout is what git knows of a folder. Each part is read when it is first needed.
type Checkout struct {
	*IgnoreRules
	Index   func() (*Index, error)
	History func() *History
	// Origin returns the address of the remote that the checkout was cloned from.
	Origin func() (string, error)
}

// Open returns the checkout at root, whose calls of git end with ctx.
func Open(ctx context.Context, root string) *Checkout {
	return &Checkout{
		IgnoreRules: NewIgnoreRules(root, nil),
		Index:       sync.OnceValues(func() (*Index, error) { return ReadIndex(ctx, root) }),
		History:     sync.OnceValue(func() *History { return ReadHistory(ctx, root, maxCommits) }),
		Origin:      sync.OnceValues(func() (string, error) { return Output(ctx, root, "config", "--get", "remote.origin.url") }),
	}
}

// An Index lists what git tracks in a checkout. Names are slash-separated paths from its root.
type Index struct {
	// entries has a key for every tracked file, and for every folder above one.
	entries map[string]entry
}

type entry struct{ isSubmodule, isLeftOut bool }

// ReadIndex asks git about the checkout at root.
func ReadIndex(ctx context.Context, root string) (*Index, error) {
	const leftOutTag, submoduleMode = "S", "160000 "
	x := &Index{entries: map[string]entry{".": {}}}
	err := Command{Dir: root, Args: []string{"ls-files", "-t", "--stage"}}.EachLine(ctx, func(line string) {
		tag, line, _ := strings.Cut(line, " ")
		_, name, _ := strings.Cut(line, "\t")
		name = unquote(name)
		x.entries[name] = entry{isSubmodule: strings.HasPrefix(line, submoduleMode), isLeftOut: tag == leftOutTag}
		for dir := path.Dir(name); !x.Has(dir); dir = path.Dir(dir) {
			x.entries[dir] = entry{isLeftOut: tag == leftOutTag}
		}
	})
	return x, err
}

// Has reports whether git tracks a file, or something in a folder.
func (x *Index) Has(name string) bool {
	_, has := x.entries[name]
	return has
}

// IsLeftOut reports whether a sparse checkout leaves out a tracked file, or the first one in a folder.
func (x *Index) IsLeftOut(name string) bool { return x.entries[name].isLeftOut }

// Covers reports whether a clone would have a name: it is tracked, or is left to a submodule.
func (x *Index) Covers(name string) bool { return x.Has(name) || x.SubmoduleOf(name) != "" }

// SubmoduleOf returns the submodule that a name is in, or "".
func (x *Index) SubmoduleOf(name string) string {
	for dir := path.Dir(name); dir != "." && dir != "/"; dir = path.Dir(dir) {
		if x.entries[dir].isSubmodule {
			return dir
		}
	}
	return ""
}
