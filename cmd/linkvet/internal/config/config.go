// Package config works out what a run is to do, from its flags, the environment
// and linkvet.toml, in that order of precedence.
//
// The config file comes with the checkout, and so perhaps from a stranger's
// pull request. It is read within bounds, its paths stay inside the project,
// and its limits are capped. Flags and the environment are trusted.
package config

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/internal/address"
)

// A Command is one of the things that linkvet can be asked to do.
type Command string

// The commands.
const (
	Check   Command = "check"
	Extract Command = "extract"
	Fix     Command = "fix"
	Merge   Command = "merge"
	Diff    Command = "diff"
)

// ErrAnswered is what [Load] returns after it has printed the help or the version.
var ErrAnswered = errors.New("there is nothing left to do")

// A Config is everything that was asked of one run.
type Config struct {
	Settings
	Command Command
	// Inputs are the files, folders, globs and pages to read, or the reports to merge or compare.
	Inputs []string
	// Write, Pin and To are the flags that only fix has.
	Write, Pin bool
	To         string
	Project    Project

	// given has the flags on the command line or in the environment, and typed only the former.
	given, typed map[string]bool
	// fileKeys has the place, such as "linkvet.toml:3", of each key that the config file sets.
	fileKeys                    map[string]string
	exclude, only, ignoreAnchor []*regexp.Regexp
	headers                     []check.Header
}

// IsGiven reports whether a flag is on the command line or in the environment.
func (c *Config) IsGiven(flag string) bool { return c.given[flag] }

// Load reads the command line, the environment and the project's files.
// Help goes to stdout, and warn is told of settings that were not taken as they are.
func Load(args []string, version string, stdout io.Writer, warn func(string)) (*Config, error) {
	var line commandLine
	parsed, err := parse(&line, args, version, stdout)
	if err != nil {
		return nil, err
	}
	c := &Config{
		Command: Command(parsed.Selected().Name), Write: line.Fix.Write, Pin: line.Fix.Pin, To: line.Fix.To,
		given: map[string]bool{}, typed: map[string]bool{},
	}
	c.Inputs = slices.Concat(line.Check.Inputs, line.Extract.Inputs, line.Fix.Inputs, line.Merge.Reports, line.Diff.Reports)
	if len(c.Inputs) == 0 {
		c.Inputs = []string{"."}
	}
	if err := c.noteFlags(parsed); err != nil {
		return nil, err
	}
	if c.Project, err = findProject(); err != nil {
		return nil, err
	}
	file, err := c.readFile(line.Settings.Config, warn)
	if err != nil {
		return nil, err
	}
	if file != nil {
		applyFileUnderFlags(&line.Settings, file, parsed)
	}
	c.Settings = line.Settings
	if c.Command == Diff {
		c.keepTypedOutputs()
	}
	if err := c.validate(); err != nil {
		return nil, err
	}
	return c, errors.Join(c.compilePatterns(), c.parseHeaders(), c.ensureCSVOutput())
}

func parse(line *commandLine, args []string, version string, stdout io.Writer) (*kong.Context, error) {
	answered := false
	parser, err := kong.New(line,
		kong.Name("linkvet"),
		kong.Description(description),
		kong.Vars{"version": "linkvet " + version},
		kong.Writers(stdout, io.Discard),
		kong.Exit(func(int) { answered = true }),
		kong.Resolvers(kong.ResolverFunc(fromEnvironment)),
		kong.ExplicitGroups(flagGroups),
		kong.Help(printHelp),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, FlagsLast: true, WrapUpperBound: 110}),
	)
	if err != nil {
		return nil, err
	}
	if args, err = withFlagForWord(args); err != nil {
		return nil, err
	}
	parsed, err := parser.Parse(args)
	switch {
	case answered, errors.Is(err, syscall.EPIPE): // The reader of the help has seen enough.
		return nil, ErrAnswered
	case err != nil:
		return nil, fmt.Errorf("%w; see linkvet --help", err)
	}
	return parsed, nil
}

// withFlagForWord takes "help", "help fix" and "version" for their flags, unless there is an input of that name.
func withFlagForWord(args []string) ([]string, error) {
	if len(args) == 0 || !slices.Contains([]string{"help", "version"}, args[0]) {
		return args, nil
	}
	if _, err := os.Lstat(args[0]); err == nil {
		return args, nil
	}
	commands := []Command{Check, Extract, Fix, Merge, Diff}
	if len(args) > 1 && !slices.Contains(commands, Command(args[1])) {
		return nil, fmt.Errorf("unknown command %q: use one of %v", args[1], commands)
	}
	return slices.Concat(args[1:], []string{"--" + args[0]}), nil
}

// noteFlags refuses a typed flag that would have no effect. The environment and the config file serve every command.
func (c *Config) noteFlags(parsed *kong.Context) error {
	for _, step := range parsed.Path {
		flag := step.Flag
		if flag == nil {
			continue
		}
		c.given[flag.Name] = true
		switch {
		case step.Resolved:
		case !isFor(flag, c.Command):
			return fmt.Errorf("%s does not take --%s; see linkvet %[1]s --help", c.Command, flag.Name)
		case c.typed[flag.Name] && flag.Target.Kind() != reflect.Slice && !flag.IsBool():
			return fmt.Errorf("--%s takes one value, and is given twice", flag.Name)
		default:
			c.typed[flag.Name] = true
		}
	}
	return nil
}

func isFor(flag *kong.Flag, command Command) bool {
	return !flag.Tag.Has("for") || slices.Contains(strings.Fields(flag.Tag.Get("for")), string(command))
}

// printHelp lists only the flags that the command takes.
func printHelp(options kong.HelpOptions, parsed *kong.Context) error {
	command := Check
	if selected := parsed.Selected(); selected != nil {
		command = Command(selected.Name)
	}
	for _, flag := range parsed.Model.Flags {
		flag.Hidden = !isFor(flag, command)
		flag.Help = cmp.Or(flag.Tag.Get("help-"+string(command)), flag.Help)
	}
	return kong.DefaultHelpPrinter(options, parsed)
}

// fromEnvironment gives --cache-ttl the value of LINKVET_CACHE_TTL, and so on.
// An empty variable counts as unset, since that is how CI passes a blank input.
func fromEnvironment(_ *kong.Context, _ *kong.Path, flag *kong.Flag) (any, error) {
	value := os.Getenv("LINKVET_" + strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_")))
	if value == "" || flag.Group == nil {
		return nil, nil //nolint:nilnil // It is how a resolver steps aside.
	}
	return value, nil
}

// applyFileUnderFlags replaces the settings with the file's, except for the flags that were given.
func applyFileUnderFlags(s, file *Settings, parsed *kong.Context) {
	given := map[*kong.Flag]reflect.Value{}
	for _, step := range parsed.Path {
		if step.Flag != nil {
			given[step.Flag] = reflect.ValueOf(step.Flag.Target.Interface())
		}
	}
	*s = *file
	for flag, value := range given {
		flag.Target.Set(value)
	}
}

// parseHeaders takes a header from each line, which lets one variable hold several.
// Its errors quote nothing, since a header is often a secret.
func (c *Config) parseHeaders() error {
	for line := range strings.Lines(strings.Join(c.Header, "\n")) {
		if strings.TrimSpace(line) == "" {
			continue
		}
		var header check.Header
		if err := header.UnmarshalText([]byte(line)); err != nil {
			return fmt.Errorf("--header: %w", err)
		}
		if header.Value == "" {
			// The value has probably become an input, whose name an error would show.
			return errors.New("--header: the value is missing: put 'HOST=Name: value' in quotes")
		}
		header.InClear = slices.ContainsFunc(c.Inputs, func(input string) bool {
			return address.IsPlainHTTP(input) && address.Hostname(input) == address.Hostname("http://"+header.Host)
		})
		c.headers = append(c.headers, header)
	}
	return nil
}
