package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	configName       = "linkvet.toml"
	lycheeIgnoreName = ".lycheeignore"
)

// configure settles the settings: flags beat the environment, which beats the config file.
func (a *app) configure(line *commandLine, parsed *kong.Context, chosen command) (err error) {
	if a.project, err = findProject(); err != nil {
		return err
	}
	name := line.Settings.Config
	if name == "" {
		if name, err = a.project.nearest(configName); err != nil {
			return err
		}
	}
	if name != "" {
		config, err := readConfig(name, a.project)
		if err != nil {
			return err
		}
		if chosen == extractCommand || chosen == fixCommand {
			config.Format, config.Output = outputFormat{}, nil // They are meant for reports.
		}
		underlay(&line.Settings, config, parsed)
	}
	a.settings = line.Settings

	ignored, err := readLycheeIgnore(a.project)
	a.Exclude = append(a.Exclude, ignored...)
	return errors.Join(err, a.validate(), a.checkOutputs())
}

// underlay replaces the settings with config, except for the flags that were given.
func underlay(s *settings, config settings, parsed *kong.Context) {
	given := map[*kong.Flag]reflect.Value{}
	for _, step := range parsed.Path {
		if step.Flag != nil {
			given[step.Flag] = reflect.ValueOf(step.Flag.Target.Interface())
		}
	}
	*s = config
	for flag, value := range given {
		flag.Target.Set(value)
	}
}

// isGiven reports whether a flag is on the command line or in the environment.
func isGiven(parsed *kong.Context, name string) bool {
	return slices.ContainsFunc(parsed.Path, func(step *kong.Path) bool { return step.Flag != nil && step.Flag.Name == name })
}

// readConfig returns the defaults, with what the file sets in their place.
func readConfig(name string, p project) (settings, error) {
	var config settings
	if err := kong.ApplyDefaults(&config); err != nil {
		return config, err
	}
	text, err := readText(name)
	if err != nil {
		return config, err
	}
	if err := toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(&config); err != nil {
		return config, configError(name, err)
	}
	if err := config.anchor(filepath.Dir(p.absolute(name)), p); err != nil {
		return config, fmt.Errorf("%s: %w, which a config file cannot name", name, err)
	}
	return config, nil
}

func configError(name string, err error) error {
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		var errs []error
		for _, e := range unknown.Errors {
			line, _ := e.Position()
			key := strings.Join(e.Key(), ".")
			if key == "allow-private" {
				errs = append(errs, fmt.Errorf("%s:%d: a config file cannot set allow-private, as it comes with the pull request: use the flag", name, line))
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

var wrongType = regexp.MustCompile(`^cannot decode TOML (.+?) into .*?(\S+)$`)

func withoutGoTypes(message string) string {
	match := wrongType.FindStringSubmatch(message)
	switch {
	case match == nil:
		return message
	case strings.HasPrefix(match[2], "[]"):
		return "this key takes a list: put the value in [ ]"
	}
	return "this key takes no " + match[1]
}

// anchor makes the config's paths and globs relative to its own folder, dir.
func (s *settings) anchor(dir string, p project) error {
	// A config file that was named from elsewhere is held to its own root.
	root := p.root
	if !isWithin(root, dir) {
		root = rootOf(dir)
	}
	paths := []*string{&s.Root, &s.Cache, &s.Baseline}
	for i := range s.Output {
		paths = append(paths, &s.Output[i])
	}
	for _, name := range paths {
		if *name == "" {
			continue
		}
		absolute := project{workDir: dir}.absolute(*name)
		if err := confine(root, absolute); err != nil {
			return err
		}
		*name = p.shorten(absolute)
	}
	if s.Cache != "" {
		if err := confine(root, p.absolute(s.Cache+".lock")); err != nil {
			return err
		}
	}

	for _, globs := range [][]string{s.Include, s.ExcludePath} {
		for i := range globs {
			globs[i] = anchorGlob(dir, globs[i])
		}
	}
	for i := range s.Repo {
		s.Repo[i].Glob = anchorGlob(dir, s.Repo[i].Glob)
	}
	return nil
}

var globSyntax = regexp.MustCompile(`[*?\[\]{}]`)

// anchorGlob leaves a glob with no slash alone: it matches names at any depth.
func anchorGlob(dir, glob string) string {
	if !strings.Contains(strings.TrimSuffix(glob, "/"), "/") {
		return glob
	}
	return path.Join(globSyntax.ReplaceAllString(filepath.ToSlash(dir), `[\$0]`), glob)
}

// readLycheeIgnore returns the patterns of the nearest .lycheeignore: one regular expression to a line.
func readLycheeIgnore(p project) ([]pattern, error) {
	name, err := p.nearest(lycheeIgnoreName)
	if name == "" || err != nil {
		return nil, err
	}
	text, err := readText(name)
	if err != nil {
		return nil, err
	}
	var patterns []pattern
	for i, line := range strings.Split(string(text), "\n") {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		compiled, err := regexp.Compile(line)
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", name, i+1, err)
		}
		patterns = append(patterns, pattern{compiled})
	}
	return patterns, nil
}

func readText(name string) ([]byte, error) {
	raw, err := os.ReadFile(name)
	text, _, decodeErr := transform.Bytes(unicode.BOMOverride(transform.Nop), raw)
	return text, cmp.Or(err, decodeErr)
}
