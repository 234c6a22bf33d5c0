package config

import (
	"bytes"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"github.com/alecthomas/kong"
	"github.com/pelletier/go-toml/v2"

	"github.com/linkvet/linkvet/internal/lazyregexp"
	"github.com/linkvet/linkvet/internal/paths"
)

const fileName = "linkvet.toml"

// readFile returns the defaults, with what the config file sets in their place.
// Without a name it reads the nearest file, and returns nil if there is none.
func (c *Config) readFile(name string, warn func(string)) (file *Settings, err error) {
	if name == "" {
		if name, err = c.Project.nearest(fileName); name == "" || err != nil {
			return nil, err
		}
	}
	file = &Settings{}
	if err := kong.ApplyDefaults(file); err != nil {
		return nil, err
	}
	text, err := c.Project.readSettings(name)
	if err != nil {
		return nil, err
	}
	if err := toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(file); err != nil {
		return nil, describeTOMLError(name, err)
	}
	if err := file.resolvePaths(filepath.Dir(c.Project.Absolute(name)), c.Project); err != nil {
		return nil, fmt.Errorf("%s: %w, which a config file cannot name", name, err)
	}
	if c.Command == Extract || c.Command == Fix {
		// These are meant for reports.
		file.Format, file.Output, file.Columns, file.GroupBy = outputFormat{}, nil, nil, grouping{}
	}
	if c.Command == Extract {
		// What a project does not want checked is still one of its links.
		file.Kind, file.Exclude, file.Only = nil, nil, nil
	}
	if c.IsGiven("columns") {
		file.GroupBy = grouping{}
	}
	if c.Command == Check || c.Command == Fix {
		file.capLimits(c.IsGiven, func(message string) { warn(name + ": " + message) })
	}
	return file, nil
}

// flagOnly lists the settings that would let a pull request reach, or speak for the user to, hosts of its choice.
var flagOnly = map[string]bool{
	"allow-private": true, "header": true, "user-agent": true, "ignore-robots": true, "search": true,
}

func describeTOMLError(name string, err error) error {
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		var errs []error
		for _, e := range unknown.Errors {
			line, _ := e.Position()
			key := strings.Join(e.Key(), ".")
			if flagOnly[key] {
				errs = append(errs, fmt.Errorf("%s:%d: a config file cannot set %s, "+
					"as it comes with the pull request: use the flag", name, line, key))
			} else {
				errs = append(errs, fmt.Errorf("%s:%d: unknown key %q", name, line, key))
			}
		}
		return errors.Join(errs...)
	}
	if malformed, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := malformed.Position()
		return fmt.Errorf("%s:%d: %s", name, line, withoutGoTypes(strings.TrimPrefix(malformed.Error(), "toml: ")))
	}
	return fmt.Errorf("%s: %w", name, err)
}

var wrongType = lazyregexp.New(`^cannot decode TOML (.+?) into .*?(\S+)$`)

func withoutGoTypes(message string) string {
	match := wrongType().FindStringSubmatch(message)
	switch {
	case match == nil:
		return message
	case strings.HasPrefix(match[2], "[]"):
		return "this key takes a list: put the value in [ ]"
	}
	return "this key takes no " + match[1]
}

// resolvePaths makes the config's paths and globs relative to its own folder, dir.
func (s *Settings) resolvePaths(dir string, p Project) error {
	// A config file that was named from elsewhere is held to its own root.
	root := p.Root
	if !paths.IsWithin(root, dir) {
		root = rootOf(dir)
	}
	names := []*string{&s.Root, &s.Cache, &s.Baseline, &s.RepoMap}
	for i := range s.Output {
		names = append(names, &s.Output[i])
	}
	for i := range s.Remap {
		if leadsToFolder(s.Remap[i]) {
			names = append(names, &s.Remap[i].Target)
		}
	}
	for _, name := range names {
		if *name == "" {
			continue
		}
		absolute := paths.Absolute(dir, *name)
		if err := confine(root, absolute); err != nil {
			return err
		}
		*name = p.shorten(absolute)
	}

	for _, globs := range [][]string{s.Include, s.ExcludePath} {
		for i := range globs {
			globs[i] = resolveGlob(dir, globs[i])
		}
	}
	for i := range s.Repo {
		s.Repo[i].Glob = resolveGlob(dir, s.Repo[i].Glob)
	}
	return nil
}

var globSyntax = lazyregexp.New(`[*?\[\]{}]`)

// resolveGlob leaves a glob with no slash alone: it matches names at any depth.
func resolveGlob(dir, glob string) string {
	if !strings.Contains(strings.TrimSuffix(glob, "/"), "/") {
		return glob
	}
	return path.Join(literalGlob(dir), glob)
}

// literalGlob returns the glob that matches only this path.
func literalGlob(name string) string {
	return globSyntax().ReplaceAllString(filepath.ToSlash(name), `[\$0]`)
}
