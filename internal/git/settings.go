package git

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"

	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// A setting overrides whatever a config file says.
type setting struct{ key, value string }

var fixedSettings = []setting{
	{"core.quotePath", "true"}, // Every name then fits on one line; see unquote.
	{"core.fsmonitor", "false"},
	{"core.hooksPath", os.DevNull},
}

// programKey matches the settings whose value git would run.
var programKey = lazyregexp.New(`(?i)(?:command|cmd|program|helper|askpass|gitproxy|textconv|external|pager)$`)

// readers are the subcommands that, as this package calls them, read only what git has stored.
// They apply no filter, so they could run a program only in order to fetch.
var readers = []string{"cat-file", "config", "diff-tree", "ls-files", "merge-base", "rev-list", "rev-parse"}

// overrides returns the settings that leave a checkout no program to name. It costs a call of git.
func overrides(ctx context.Context, dir string) (all []setting) {
	list := exec.CommandContext(ctx, "git", "config", "--list", "--name-only", "--show-scope", "--null")
	list.Dir = dir
	listed, _ := list.Output() // The command that follows fails in the same way, and says why.
	fields := strings.Split(string(listed), "\x00")
	for i := 0; i+1 < len(fields); i += 2 {
		scope, key := fields[i], fields[i+1]
		isCheckouts := scope == "local" || scope == "worktree"
		namesProgram := isCheckouts && programKey().MatchString(key)
		// Even the user's own filter, such as Git LFS, takes further programs from the checkout.
		if namesProgram || strings.HasPrefix(key, "filter.") {
			all = append(all, setting{key, ""})
		}
	}
	return all
}

// environment passes the settings as variables, since -c would split a key that holds "=".
func (c Command) environment(ctx context.Context) []string {
	env := append(os.Environ(), "GIT_DIFF_OPTS=", "GIT_OPTIONAL_LOCKS=0") // The first would override a diff's --unified.
	if c.MayFetch {
		env = append(env, "GIT_ALLOW_PROTOCOL=https:ssh") // The others run programs on this machine.
	} else {
		env = append(env, "GIT_ALLOW_PROTOCOL=none", "GIT_NO_LAZY_FETCH=1")
	}
	settings := fixedSettings
	if c.MayFetch || !slices.Contains(readers, c.Args[0]) {
		settings = slices.Concat(settings, overrides(ctx, c.Dir))
	}
	count, _ := strconv.Atoi(os.Getenv("GIT_CONFIG_COUNT"))
	for _, s := range settings {
		env = append(env, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", count, s.key),
			fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", count, s.value))
		count++
	}
	return append(env, "GIT_CONFIG_COUNT="+strconv.Itoa(count))
}
