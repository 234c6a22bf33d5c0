package config

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/linkvet/linkvet/internal/lazyregexp"
	"github.com/linkvet/linkvet/internal/paths"
)

const fileName = "linkvet.toml"

// readFile returns the defaults, with what the config file sets in their place.
// Without a name it reads the nearest file, and returns nil if there is none.
func (c *Config) readFile(name string, warn func(string)) (file *Settings, err error) {
	if name == "" {
		if name, err = c.Project.nearest(fileName); err != nil {
			return nil, err
		}
	}
	if name == "" {
		c.noteLycheeConfig(warn)
		return nil, nil //nolint:nilnil // Having no file is no error.
	}
	file = &Settings{}
	if err := kong.ApplyDefaults(file); err != nil {
		return nil, err
	}
	text, err := c.Project.readSettings(name)
	if err != nil {
		return nil, err
	}
	source := parseTOML(name, text)
	if err := source.decode(file); err != nil {
		return nil, err
	}
	c.fileKeys = source.places()
	if key, err := file.resolvePaths(filepath.Dir(c.Project.Absolute(name)), c.Project); err != nil {
		return nil, fmt.Errorf("%s: %s: %w, which a config file cannot name", cmp.Or(c.fileKeys[key], name), key, err)
	}
	if c.Command == Extract || c.Command == Fix {
		// These are meant for reports.
		file.Format = outputFormat{}
		file.Output = nil
		file.Columns = nil
		file.GroupBy = grouping{}
	}
	if c.Command == Extract {
		// What a project does not want checked is still one of its links.
		file.Kind = nil
		file.Exclude = nil
		file.Only = nil
	}
	if c.IsGiven("columns") {
		file.GroupBy = grouping{}
	}
	if c.Command == Check || c.Command == Fix {
		file.capLimits(c.IsGiven, func(message string) { warn(name + ": " + message) })
	}
	return file, nil
}

// noteLycheeConfig is for a project that has come from lychee, and has no config file for linkvet yet.
func (c *Config) noteLycheeConfig(warn func(string)) {
	if name, _ := c.Project.nearest("lychee.toml"); name != "" && c.Command == Check {
		warn(name + " is not read: docs/lychee.md in linkvet's manual shows how to write its settings in " + fileName)
	}
}

// resolvePaths makes the config's paths and globs relative to its own folder, dir. An error comes with its key.
func (s *Settings) resolvePaths(dir string, p Project) (key string, err error) {
	// A config file that was named from elsewhere is held to its own root.
	root := p.Root
	if !paths.IsWithin(root, dir) {
		root = rootOf(dir)
	}
	for _, setting := range s.pathSettings() {
		if *setting.path == "" {
			continue
		}
		absolute := paths.Absolute(dir, *setting.path)
		if err := confine(root, absolute); err != nil {
			return setting.key, err
		}
		*setting.path = p.shorten(absolute)
	}
	for _, globs := range [][]string{s.Include, s.ExcludePath} {
		for i := range globs {
			globs[i] = resolveGlob(dir, globs[i])
		}
	}
	for i := range s.Repo {
		s.Repo[i].Glob = resolveGlob(dir, s.Repo[i].Glob)
	}
	return "", nil
}

type pathSetting struct {
	key  string
	path *string
}

func (s *Settings) pathSettings() []pathSetting {
	all := []pathSetting{{"root", &s.Root}, {"cache", &s.Cache}, {"baseline", &s.Baseline}, {"repo-map", &s.RepoMap}}
	for i := range s.Output {
		all = append(all, pathSetting{"output", &s.Output[i]})
	}
	for i := range s.Remap {
		if leadsToFolder(s.Remap[i]) {
			all = append(all, pathSetting{"remap", &s.Remap[i].Target})
		}
	}
	return all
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
