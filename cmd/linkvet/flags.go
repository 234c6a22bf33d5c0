package main

import (
	"errors"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/report"
)

const description = `Find the links in a body of text, and report which are broken, archived or moved.

Examples:

	linkvet                                  check the documents under this folder
	linkvet --offline docs                   check only the links between files
	linkvet --output report.csv corpus       also write a row for every link
	linkvet --repo cli/cli notes.txt         look up #12 and bare SHAs in cli/cli
	linkvet --since origin/main              check what this branch changed
	linkvet --drift --output audit.html      see whether cited code has changed
	linkvet fix --write post.md              replace the addresses that have moved

Each flag can also be set as LINKVET_FLAG_NAME, or in linkvet.toml. The GitHub token comes from GH_TOKEN, GITHUB_TOKEN or the gh login.

Exit status: 0 if nothing has a status in --fail-on, 1 if something has, 2 if the run cannot be trusted.`

// Only the flags in a group can be set from the environment.
var flagGroups = []kong.Group{
	{Key: "report", Title: "Report"},
	{Key: "input", Title: "Files"},
	{Key: "links", Title: "Links"},
	{Key: "network", Title: "Network"},
	{Key: "ci", Title: "CI"},
	{Key: "audit", Title: "Audits"},
}

type commandLine struct {
	Settings settings         `embed:""`
	Version  kong.VersionFlag `help:"Print the version."`

	Check   inputs `cmd:"" default:"withargs" help:"Check links. This is the default."`
	Extract inputs `cmd:"" help:"List links, without the network."`
	Fix     struct {
		inputs
		Write bool `help:"Apply the repairs instead of printing them."`
	} `cmd:"" help:"Print a diff that replaces moved addresses."`
	Merge struct {
		Reports []string `arg:"" name:"report" help:"A JSON report."`
	} `cmd:"" help:"Join shards, or render a saved report in another format."`
}

type inputs struct {
	Inputs []string `arg:"" optional:"" name:"input" help:"A file, folder, glob, http(s) page, or - for standard input. The default is the working folder."`
}

func (in inputs) orDefault() []string {
	if len(in.Inputs) == 0 {
		return []string{"."}
	}
	return in.Inputs
}

// settings are the flags, which are also the keys of the config file.
type settings struct {
	Format  outputFormat `toml:"format" group:"report" placeholder:"F" help:"Format of standard output: text (the default), csv, json, markdown, html, sarif, junit or github."`
	Output  []string     `toml:"output" group:"report" placeholder:"FILE" sep:"none" help:"Also write FILE, in the format of its extension. Repeatable."`
	FailOn  []status     `toml:"fail-on" group:"report" placeholder:"STATUS" default:"broken" help:"Statuses that give exit status 1. The default is broken."`
	Verbose bool         `toml:"verbose" group:"report" short:"v" help:"Also list ok and skipped links."`

	Include     []string    `toml:"include" group:"input" placeholder:"GLOB" sep:"none" help:"Also read these files from folders. Repeatable."`
	ExcludePath []string    `toml:"exclude-path" group:"input" placeholder:"GLOB" sep:"none" help:"Leave these files out. Repeatable."`
	InputFormat inputFormat `toml:"input-format" group:"input" placeholder:"F" help:"Format of standard input, such as markdown. The default is text."`
	Root        string      `toml:"root" group:"input" placeholder:"DIR" help:"What / means in a local link. The default is the git root, or else the input folder."`
	Site        bool        `toml:"site" group:"input" help:"The files are a site's source: accept links without an extension, and index files."`

	Repo        []extract.RepoRule `toml:"repo" group:"links" placeholder:"[GLOB=]OWNER/NAME" sep:"none" help:"The repository that #12 and bare SHAs mean. Repeatable."`
	Kind        []kindSet          `toml:"kind" group:"links" placeholder:"KIND" help:"Check only these kinds, such as github, gist, blog or local."`
	Exclude     []pattern          `toml:"exclude" group:"links" placeholder:"PATTERN" sep:"none" help:"Skip addresses that match this regular expression. Repeatable."`
	IncludeCode bool               `toml:"include-code" group:"links" help:"Also check addresses in code and comments."`
	Offline     bool               `toml:"offline" group:"links" help:"Check local links only."`

	Timeout         duration `toml:"timeout" group:"network" default:"15s" help:"Time limit for one request."`
	Retries         int      `toml:"retries" group:"network" default:"2" help:"Further tries after a passing failure."`
	Concurrency     int      `toml:"concurrency" group:"network" default:"256" help:"Requests in flight."`
	HostConcurrency int      `toml:"host-concurrency" group:"network" default:"8" help:"Requests in flight to one host."`
	AllowPrivate    bool     `toml:"-" group:"network" help:"Also check loopback, private and link-local addresses."`

	Config         string      `toml:"-" group:"ci" placeholder:"FILE" help:"Read this instead of the nearest linkvet.toml."`
	Cache          string      `toml:"cache" group:"ci" placeholder:"FILE" help:"Keep ok, moved and archived results in FILE."`
	CacheTTL       duration    `toml:"cache-ttl" group:"ci" name:"cache-ttl" default:"24h" help:"How long a cached result holds."`
	Baseline       string      `toml:"baseline" group:"ci" placeholder:"FILE" help:"Do not fail on the findings that FILE lists."`
	UpdateBaseline bool        `toml:"update-baseline" group:"ci" help:"Record today's findings in the baseline."`
	Since          string      `toml:"since" group:"ci" placeholder:"REF" help:"Check only the lines changed since the merge base with REF, and all local links."`
	Shard          check.Shard `toml:"shard" group:"ci" placeholder:"I/N" help:"Check only part I of N."`

	Drift   bool `toml:"drift" group:"audit" help:"Compare the lines that permalinks cite with the default branch."`
	Wayback bool `toml:"wayback" group:"audit" help:"Suggest the Internet Archive's captures for dead links."`

	Hosts map[string]hostSettings `toml:"hosts" kong:"-"`
}

type hostSettings struct {
	Concurrency int      `toml:"concurrency"`
	Interval    duration `toml:"interval"`
	Accept      []int    `toml:"accept"`
}

func (s *settings) validate() error {
	var errs []error
	require := func(holds bool, message string) {
		if !holds {
			errs = append(errs, errors.New(message))
		}
	}
	require(s.Timeout.Duration > 0, "--timeout must be more than 0")
	require(s.CacheTTL.Duration > 0, "--cache-ttl must be more than 0")
	require(s.Retries >= 0, "--retries cannot be negative")
	require(s.Concurrency > 0 && s.HostConcurrency > 0, "--concurrency and --host-concurrency must be at least 1")
	require(len(s.FailOn) > 0, "--fail-on needs at least one status")
	require(!s.UpdateBaseline || s.Baseline != "", "--update-baseline needs --baseline FILE")
	for name, host := range s.Hosts {
		require(host.Concurrency >= 0 && host.Interval.Duration >= 0, "the limits for the host "+name+" cannot be negative")
		require(!strings.Contains(name, "/"), "the host "+name+" must be a name alone, such as go.dev")
		require(!slices.ContainsFunc(host.Accept, func(code int) bool { return code < 100 || code > 999 }), "the host "+name+" can accept only HTTP statuses")
	}
	// A TOML table in place of a string gets past UnmarshalText.
	require(!slices.Contains(s.Exclude, pattern{}) && !slices.Contains(s.FailOn, status{}), "exclude and fail-on take lists of strings")
	require(s.Shard == check.Shard{} || s.Shard.Index >= 1 && s.Shard.Index <= s.Shard.Count, `shard takes a string such as "1/3"`)
	for _, name := range s.Output {
		_, err := report.FormatOf(name)
		errs = append(errs, err)
	}
	return errors.Join(errs...)
}

func (s *settings) failOn() (statuses []verdict.Status) {
	for _, each := range s.FailOn {
		statuses = append(statuses, each.Status)
	}
	return statuses
}
