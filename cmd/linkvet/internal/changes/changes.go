// Package changes asks git which lines are new since a merge base.
package changes

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"sort"
	"strconv"
	"strings"
)

// A Set holds the changed lines of a working tree.
type Set struct {
	root    string
	tracked map[string]bool
	hunks   map[string][]hunk
	// names caches each input's path from the root.
	names map[string]string
}

type hunk struct{ first, last int }

// Since compares the working tree with the merge base of HEAD and ref.
func Since(ctx context.Context, ref string) (*Set, error) {
	root, err := git(ctx, ".", "rev-parse", "--show-toplevel")
	if err != nil {
		return nil, err
	}
	base, err := mergeBase(ctx, ref)
	if err != nil {
		return nil, err
	}
	// The flags undo whatever the user's or the repository's settings would do to the output.
	diff, err := git(ctx, root, "-c", "core.quotePath=true", "diff", "--unified=0", "--inter-hunk-context=0", "--find-renames", "--text",
		"--no-color", "--no-ext-diff", "--no-textconv", "--no-prefix", "--output-indicator-new=>", "--output-indicator-old=<", base, "--")
	if err != nil {
		return nil, err
	}
	files, err := git(ctx, root, "ls-files", "-z")
	if err != nil {
		return nil, err
	}
	s := &Set{root: filepath.FromSlash(root), tracked: map[string]bool{}, hunks: parseHunks(diff), names: map[string]string{}}
	for name := range strings.SplitSeq(files, "\x00") {
		s.tracked[name] = true
	}
	return s, nil
}

func mergeBase(ctx context.Context, ref string) (string, error) {
	base, err := git(ctx, ".", "merge-base", "--end-of-options", ref, "HEAD")
	if err == nil {
		return base, nil
	}
	if shallow, _ := git(ctx, ".", "rev-parse", "--is-shallow-repository"); shallow == "true" {
		return "", fmt.Errorf("this shallow clone has no merge base with %s: run git fetch --unshallow origin%s, "+
			"or give actions/checkout fetch-depth: 0", ref, refspecFor(ref))
	}
	return "", fmt.Errorf("HEAD has no merge base with %s: check the name, or run git fetch origin%s", ref, refspecFor(ref))
}

var inHistory = regexp.MustCompile(`^(?:HEAD|[0-9a-f]{7,40})$`)

// refspecFor returns what to fetch, after a space, so that a revision resolves.
// A clone of one branch brings no other unasked.
func refspecFor(revision string) string {
	name := revision[:strings.IndexAny(revision+"~", "~^")]
	if branch, ok := strings.CutPrefix(name, "origin/"); ok {
		return " +" + branch + ":refs/remotes/" + name
	}
	if inHistory.MatchString(name) {
		return ""
	}
	return " " + name + ":" + name
}

// Touches reports whether any of the lines from first to last is new or changed.
// All of a file that git does not track is new.
func (s *Set) Touches(file string, first, last int) bool {
	name, known := s.names[file]
	if !known {
		name = s.fromRoot(file)
		s.names[file] = name
	}
	for dir := path.Dir(name); !s.tracked[name] && dir != "."; dir = path.Dir(dir) {
		if s.tracked[dir] { // It is a submodule, which changes as a whole.
			return len(s.hunks[dir]) > 0
		}
	}
	hunks := s.hunks[name]
	i := sort.Search(len(hunks), func(i int) bool { return hunks[i].last >= first })
	return !s.tracked[name] || i < len(hunks) && hunks[i].first <= last
}

// fromRoot returns "" for what is not a file in the tree.
func (s *Set) fromRoot(file string) string {
	absolute, absErr := filepath.Abs(file)
	resolved, linkErr := filepath.EvalSymlinks(absolute)
	relative, relErr := filepath.Rel(s.root, resolved)
	if cmp.Or(absErr, linkErr, relErr) != nil {
		return ""
	}
	return filepath.ToSlash(relative)
}

var hunkHeader = regexp.MustCompile(`^@@ -\S+ \+(\d+)(?:,(\d+))? @@`)

func parseHunks(diff string) map[string][]hunk {
	hunks := map[string][]hunk{}
	file := ""
	for line := range strings.Lines(diff) {
		if name, ok := strings.CutPrefix(line, "+++ "); ok {
			file = strings.TrimRight(name, "\t\n")
			if unquoted, err := strconv.Unquote(file); err == nil && file[0] == '"' {
				file = unquoted
			}
		} else if match := hunkHeader.FindStringSubmatch(line); match != nil {
			first, _ := strconv.Atoi(match[1])
			if count, _ := strconv.Atoi(cmp.Or(match[2], "1")); count > 0 {
				hunks[file] = append(hunks[file], hunk{first, first + count - 1})
			}
		} else if line[0] == '>' && strings.Contains(strings.TrimRight(line, "\r\n\x00"), "\r") && slices.Equal(hunks[file], []hunk{{1, 1}}) {
			hunks[file][0].last = math.MaxInt // To git, a file whose lines end in CR is one line.
		}
	}
	return hunks
}

func git(ctx context.Context, dir string, args ...string) (string, error) {
	command := exec.CommandContext(ctx, "git", args...) //nolint:gosec // The one outside value follows --end-of-options.
	command.Dir = dir
	out, err := command.Output()
	if failed, ok := errors.AsType[*exec.ExitError](err); ok {
		return "", fmt.Errorf("git: %s", bytes.TrimSpace(failed.Stderr))
	}
	return strings.TrimRight(string(out), "\n\x00"), err
}
