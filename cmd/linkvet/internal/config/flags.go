package config

import (
	"github.com/alecthomas/kong"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/extract"
)

const description = `Find the links in a body of text, and report which are broken, archived or moved.

Examples:

	linkvet                                  check the documents under this folder
	linkvet --offline docs                   check only the links between files
	linkvet --output links.csv corpus        also write a row for every link
	linkvet diff last.csv links.csv          see what has died since the last run
	linkvet --since origin/main              check what this branch changed
	linkvet --site public                    check a built site
	linkvet --drift --output audit.html      see whether cited code has changed
	linkvet fix --write post.md              replace the addresses that have moved

The flags in the groups below can also be set in the environment: --cache-ttl is LINKVET_CACHE_TTL. All of them but --config, --allow-private, --header, --user-agent, --ignore-robots and --search can be set in linkvet.toml. The GitHub token comes from GH_TOKEN, GITHUB_TOKEN or the gh login.

The exit status is 0 if nothing matches --fail-on, 1 if something does, and 2 if the run cannot be trusted.`

// Only the flags in a group can be set from the environment.
var flagGroups = []kong.Group{
	{Key: "common", Title: "What most runs need"},
	{Key: "csv", Title: "The CSV"},
	{Key: "input", Title: "Files"},
	{Key: "records", Title: "Records"},
	{Key: "links", Title: "Links"},
	{Key: "network", Title: "Network"},
	{Key: "ci", Title: "CI"},
	{Key: "audit", Title: "Audits"},
}

type commandLine struct {
	Settings Settings         `embed:""`
	Version  kong.VersionFlag `help:"Print the version."`

	Check struct {
		Inputs []string `arg:"" optional:"" name:"input" help:"A file, folder, glob, http(s) page, or - for standard input. The default is the working folder."`
	} `cmd:"" default:"withargs" help:"Check links. This is the default."`
	Extract struct {
		Inputs []string `arg:"" optional:"" name:"input" help:"A file, folder, glob, or - for standard input. The default is the working folder."`
	} `cmd:"" help:"List links, without the network."`
	Fix struct {
		Inputs []string `arg:"" optional:"" name:"input" help:"A file, folder or glob. The default is the working folder."`
		Write  bool     `help:"Apply the repairs instead of printing them."`
		To     string   `placeholder:"DIR" help:"Write a repaired copy of every input under DIR, and leave the inputs alone."`
		Pin    bool     `help:"In links that cite lines, also replace the branch by the commit that the author saw."`
	} `cmd:"" help:"Print a diff that repairs moved addresses."`
	Merge struct {
		Reports []string `arg:"" name:"report" help:"A JSON report."`
	} `cmd:"" help:"Join shards, or render a saved report in another format."`
	Diff struct {
		Reports []string `arg:"" name:"report" help:"Two or more reports in JSON or CSV, oldest first."`
	} `cmd:"" help:"List the targets whose verdicts have changed in the latest report."`
}

// Settings are the flags, which are also the keys of the config file.
// The "for" tag names the commands that take a flag, and whose help lists it.
// A tag such as "help-diff" replaces the help for that command.
type Settings struct {
	Output      []string           `toml:"output" for:"check extract merge diff" group:"common" placeholder:"FILE" sep:"none" help:"Also write FILE, in the format of its extension. Repeatable."`
	Format      outputFormat       `toml:"format" for:"check extract merge diff" group:"common" placeholder:"F" help:"Format of standard output: text (the default), csv, json, markdown, html, sarif, junit or github." help-extract:"Format of standard output: text (the default), csv or json." help-diff:"Format of standard output: text (the default), markdown or csv."`
	FailOn      []failure          `toml:"fail-on" for:"check merge diff" group:"common" placeholder:"STATUS" default:"broken" help:"Statuses, or kinds of drift, that give exit status 1, or none. The default is broken."`
	Verbose     bool               `toml:"verbose" for:"check merge diff" group:"common" short:"v" help:"List every link by itself, whatever its verdict." help-diff:"Also list the targets that were removed, and new ones that are fine."`
	Offline     bool               `toml:"offline" for:"check extract fix merge diff" group:"common" help:"Use no network. A check then covers local links only."`
	Exclude     []pattern          `toml:"exclude" for:"check extract fix" group:"common" placeholder:"PATTERN" sep:"none" help:"Skip addresses that match this regular expression. Repeatable."`
	ExcludePath []string           `toml:"exclude-path" for:"check extract fix" group:"common" placeholder:"GLOB" sep:"none" help:"Leave these files out. Repeatable."`
	Repo        []extract.RepoRule `toml:"repo" for:"check extract fix" group:"common" placeholder:"[GLOB=]OWNER/NAME" sep:"none" help:"The repository that #12 and bare SHAs mean. Repeatable."`
	Baseline    string             `toml:"baseline" for:"check merge" group:"common" placeholder:"FILE" help:"Do not fail on the findings that FILE lists."`
	Cache       string             `toml:"cache" for:"check fix" group:"common" placeholder:"FILE" help:"Keep ok, moved and archived results in FILE."`

	Columns []column `toml:"columns" for:"check extract merge" group:"csv" placeholder:"NAME" help:"The CSV's columns, in order, or all."`
	GroupBy grouping `toml:"group-by" for:"check merge" group:"csv" placeholder:"WHAT" help:"Give the CSV one row for each target, host, repo or record."`

	Include      []string    `toml:"include" for:"check extract fix" group:"input" placeholder:"GLOB" sep:"none" help:"Also read these files from folders. Repeatable."`
	ForceExclude bool        `toml:"force-exclude" for:"check extract fix" group:"input" help:"Apply --exclude-path to the files that are named, too."`
	Tracked      bool        `toml:"tracked" for:"check extract fix" group:"input" help:"Go by the files that git tracks, in folders and as the targets of links."`
	InputFormat  inputFormat `toml:"input-format" for:"check extract" group:"input" placeholder:"F" help:"Format of standard input, such as markdown. The default is text."`
	Root         string      `toml:"root" for:"check fix" group:"input" placeholder:"DIR" help:"What / means in a local link. The default is the git root, or else the input folder."`
	Site         bool        `toml:"site" for:"check extract fix" group:"input" help:"The files are served as a site: accept links without an extension, and index files."`
	Crawl        bool        `toml:"crawl" for:"check" group:"input" help:"Also read the pages that a page input leads to, within its origin and folder."`
	MaxPages     int         `toml:"max-pages" for:"check" group:"input" placeholder:"N" help:"End a crawl after N pages. Without it, one that goes past 10,000 is an error."`
	IgnoreRobots bool        `toml:"-" for:"check" group:"input" help:"Crawl the pages that robots.txt disallows. It is for a site of your own."`

	TextField []string   `toml:"text-field" for:"check extract fix" group:"records" placeholder:"NAME" sep:"none" help:"In records, read only this field. a.b goes into objects and through arrays, and * is every field. Repeatable."`
	RepoField fieldNames `toml:"repo-field" for:"check extract fix" group:"records" placeholder:"NAME" help:"The field with the record's repository. Repeatable."`
	IDField   fieldNames `toml:"id-field" for:"check extract fix" group:"records" name:"id-field" placeholder:"NAME" help:"The field with the record's id. Repeatable."`
	DateField fieldNames `toml:"date-field" for:"check extract fix" group:"records" placeholder:"NAME" help:"The field that says when the record's text was written. Repeatable."`
	KeepField fieldNames `toml:"keep-field" for:"check extract" group:"records" placeholder:"NAME" help:"Copy this field of the record into a column of the CSV. Repeatable."`
	RepoMap   string     `toml:"repo-map" for:"check extract fix" group:"records" placeholder:"FILE" help:"A CSV of file,repo that gives each file its repository."`

	Search       bool          `toml:"-" for:"check fix" group:"links" help:"Search GitHub for the thread that a #12 came from, and for lost commits. It sends phrases of the input to GitHub."`
	Kind         []kindSet     `toml:"kind" for:"check extract fix" group:"links" placeholder:"KIND" help:"Take only these kinds of link, such as github, gist, blog or local."`
	Only         []pattern     `toml:"only" for:"check extract fix" group:"links" placeholder:"PATTERN" sep:"none" help:"Skip addresses that match none of these regular expressions. Repeatable."`
	IgnoreAnchor []pattern     `toml:"ignore-anchor" for:"check fix" group:"links" placeholder:"PATTERN" sep:"none" help:"For addresses that match, check the page but not its anchor. Repeatable."`
	Remap        []check.Remap `toml:"remap" for:"check fix" group:"links" placeholder:"PREFIX=TARGET" sep:"none" help:"Check addresses under PREFIX in a folder, or under another prefix. Repeatable."`
	Self         []check.Self  `toml:"self" for:"check fix" group:"links" placeholder:"OWNER/NAME[@BRANCH]" sep:"none" help:"Check links to this repository's files in the working tree. Repeatable."`
	IncludeCode  bool          `toml:"include-code" for:"check extract fix" group:"links" help:"Also check addresses in code and comments." help-extract:"Changes nothing here, as addresses in code and comments are always listed."`

	Timeout         duration `toml:"timeout" for:"check fix" group:"network" default:"15s" help:"Time limit for one request."`
	Retries         int      `toml:"retries" for:"check fix" group:"network" default:"2" help:"Further tries after a passing failure."`
	MaxWait         duration `toml:"max-wait" for:"check fix" group:"network" default:"1m" help:"Longest wait for a rate limit or a quota."`
	Concurrency     int      `toml:"concurrency" for:"check fix" group:"network" default:"256" help:"Requests in flight."`
	HostConcurrency int      `toml:"host-concurrency" for:"check fix" group:"network" default:"8" help:"Requests in flight to one host."`
	AllowPrivate    bool     `toml:"-" for:"check fix" group:"network" help:"Also check loopback, private and link-local addresses."`
	Header          []string `toml:"-" for:"check fix" group:"network" placeholder:"'HOST=Name: value'" sep:"none" help:"Send a header to this host, and to no other. Repeatable."`
	UserAgent       string   `toml:"-" for:"check fix" group:"network" placeholder:"TEXT" help:"Send this User-Agent header."`

	Config         string      `toml:"-" group:"ci" placeholder:"FILE" help:"Read this instead of the nearest linkvet.toml."`
	CacheTTL       duration    `toml:"cache-ttl" for:"check fix" group:"ci" name:"cache-ttl" default:"24h" help:"How long a cached result holds."`
	CacheBroken    duration    `toml:"cache-broken" for:"check fix" group:"ci" default:"0s" help:"How long the cache also keeps proven failures."`
	UpdateBaseline bool        `toml:"update-baseline" for:"check merge" group:"ci" help:"Record today's findings in the baseline."`
	Since          string      `toml:"since" for:"check extract fix" group:"ci" placeholder:"REF" help:"Take only the lines changed since the merge base with REF, and all local links."`
	Shard          check.Shard `toml:"shard" for:"check extract fix" group:"ci" placeholder:"I/N" help:"Take only part I of N."`

	Drift   bool `toml:"drift" for:"check" group:"audit" help:"Compare the lines that links cite with today's code."`
	Wayback bool `toml:"wayback" for:"check fix" group:"audit" help:"Suggest the Internet Archive's captures for dead links."`

	Hosts map[string]hostSettings `toml:"hosts" kong:"-"`
}

type hostSettings struct {
	Concurrency int      `toml:"concurrency"`
	Interval    duration `toml:"interval"`
	Accept      []int    `toml:"accept"`
}
