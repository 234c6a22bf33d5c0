package check

import (
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"strings"

	"github.com/linkvet/linkvet/internal/address"
	"github.com/linkvet/linkvet/internal/ghlink"
)

// A Remap checks the addresses under a prefix in a folder, or under another
// prefix. Where several cover an address, the longest prefix wins.
type Remap struct {
	// Prefix is an http(s) address, or a path that starts with "/". It covers whole segments.
	Prefix string
	// Target is an http(s) prefix, or else a folder, which is then known to be served at Prefix.
	Target string
}

// UnmarshalText parses "PREFIX=TARGET".
func (r *Remap) UnmarshalText(text []byte) error {
	prefix, target, ok := strings.Cut(string(text), "=")
	if !ok {
		return fmt.Errorf("%q is not of the form PREFIX=TARGET", text)
	}
	parsed := Remap{Prefix: prefix, Target: target}
	if err := parsed.validate(); err != nil {
		return err
	}
	*r = parsed
	return nil
}

func (r Remap) validate() error {
	isPath := strings.HasPrefix(r.Prefix, "/") && !strings.HasPrefix(r.Prefix, "//") &&
		!strings.ContainsAny(r.Prefix, "?#")
	isBadAddress := strings.Contains(r.Target, "://") && !isWebPrefix(r.Target)
	switch {
	case !isPath && !isWebPrefix(r.Prefix):
		return fmt.Errorf("the prefix %q must start with https://, http:// or /, and have no query or fragment", r.Prefix)
	case r.Target == "" || isBadAddress:
		return fmt.Errorf("the target %q must be a folder, or an http(s) address with no query or fragment", r.Target)
	}
	return nil
}

func isWebPrefix(prefix string) bool {
	parsed, err := url.Parse(prefix)
	return err == nil && address.IsHTTP(prefix) && parsed.Host != "" && !strings.ContainsAny(prefix, "?#")
}

// Self names the repository that the working tree is a checkout of, so that
// links to its files are checked on disk.
type Self struct {
	Repo string // OWNER/NAME
	// Branch is the one that the tree stands for. The default is main, master and HEAD.
	Branch string
}

// UnmarshalText parses "OWNER/NAME" or "OWNER/NAME@BRANCH".
func (s *Self) UnmarshalText(text []byte) error {
	repo, branch, hasBranch := strings.Cut(string(text), "@")
	hasEmptyBranch := hasBranch && branch == ""
	if !isRepo(repo) || hasEmptyBranch {
		return fmt.Errorf("%q is not of the form OWNER/NAME[@BRANCH]", text)
	}
	*s = Self{Repo: repo, Branch: branch}
	return nil
}

func isRepo(name string) bool {
	parsed, _ := ghlink.Parse("https://github.com/" + name)
	return name != "" && parsed.Repo == name
}

// validateRemaps also refuses a folder that is not there, in which every link would be broken.
func (o *Options) validateRemaps() error {
	for _, r := range o.Remaps {
		if err := r.validate(); err != nil {
			return err
		}
		if address.IsHTTP(r.Target) {
			continue
		}
		info, err := os.Stat(r.Target)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		if err != nil || !info.IsDir() {
			return fmt.Errorf("there is no folder %s to check %s in: build the site first", r.Target, r.Prefix)
		}
	}
	for _, s := range o.Self {
		if !isRepo(s.Repo) {
			return fmt.Errorf("the repository %q is not of the form OWNER/NAME", s.Repo)
		}
	}
	return nil
}
