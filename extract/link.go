// Package extract finds the links in files: web addresses, local paths, and
// references to GitHub issues and commits.
//
// Each format is parsed before it is searched, so a [Link] has both the
// address with the format's escapes decoded and the exact bytes that spell it.
// Data files are streamed as records, whose fields [Options] can name.
// Links come in file, line and column order. The package never uses the network.
package extract

import (
	"cmp"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/linkvet/linkvet/extract/internal/origin"
	"github.com/linkvet/linkvet/internal/address"
	"github.com/linkvet/linkvet/internal/ghlink"
)

// A Link is one occurrence of an address or a reference.
type Link struct {
	// File is the slash-separated path of the input without a leading "./",
	// the address of a page, or "-" for standard input.
	File string
	// Root is the folder that a leading "/" means. Only local links have one.
	Root string

	// Line and Column count from 1. Columns are Unicode code points. In Parquet,
	// Line is the record's number, and Column counts through its text fields.
	Line, Column int
	// CrawlOrder is the link's place among all that a crawl found, counted from 1. It is 0 outside a crawl.
	CrawlOrder int
	// Start and End are the byte offsets of Text in the source. For a UTF-16 or
	// a compressed source they are offsets into its plain UTF-8 form. In Parquet they are 0.
	Start, End int64

	// Text is the link as the source spells it, without <> or quotes.
	Text string
	// URL is what to check: Text with the format's escapes decoded, or the
	// address that a reference stands for. It is empty for a reference whose
	// repository is unknown.
	URL string

	Kind Kind
	// GitHub is URL taken apart, or nil if that is not on GitHub.
	GitHub *GitHubAddress
	Place  Place
	// Truncated reports that an ellipsis follows, so the link may be cut off.
	Truncated bool
	// Fenced marks an address in the code of plain text. Scraping leaves fences
	// open, so it is checked like any other, but it is not for rewriting.
	Fenced bool
	// AnchorEnd is the punctuation, such as "?", that was left off the anchor of a bare address and may belong to it.
	AnchorEnd byte
	// NoFollow marks an HTML link whose rel asks crawlers to leave it alone.
	NoFollow bool
	// LacksScheme marks an address such as www.example.org, whose URL is a guess at https.
	LacksScheme bool
	// InHTML marks a link in the raw HTML of a Markdown document.
	InHTML bool
	// InFixture marks a link in a test's input or output, or a saved page, that a checkout's folder has led to.
	InFixture bool
	// InDump marks a link in records that were collected from elsewhere, so that the file's history does not date it.
	InDump bool
	// Flaw says why the link has no URL, or one that cannot be relied on.
	Flaw Flaw

	// Record identifies the record of a data file that holds the link: its id, or
	// else its number, counted from 1. Field is the name of the value within it.
	// Both are empty in a document.
	Record, Field string
	// RecordRepo is the repository that the record says it is from. Records of two repositories may share an id.
	RecordRepo string
	// Kept has the record's values for [Options.KeepFields], by their names. Links share it.
	Kept map[string]string
	// Clues are set for a reference whose repository is unknown.
	Clues *Clues
	// Date is when the text was written, or zero if that is unknown.
	Date time.Time

	// Label is the text that a reader sees for the link, if it has any. Context
	// is up to 160 characters of the line around the link. Both are filled only
	// if [Options.Describe] is set.
	Label, Context string
}

// Clues are what a text shows of the repository that it came from, short of its name.
type Clues struct {
	// Archived means that the page carries GitHub's banner, and ArchivedAt is the day that this gives.
	Archived   bool
	ArchivedAt string
	// Title and Number are those of the thread, if the page shows that anyone could see it.
	Title, Number string
	// Before, Reference and After are the reference and the text around it. They may hold a secret.
	Before, Reference, After string
}

// Phrases returns words near the reference that hold no secret, by which a search may find its thread.
func (c *Clues) Phrases() []string { return origin.Phrases(c.Before, c.Reference, c.After) }

// GitHubAddress is an address on GitHub, taken apart.
type GitHubAddress = ghlink.Address

// GitHubView is the segment of an address on GitHub that follows its repository, such as "blob" or "issues".
type GitHubView = ghlink.View

// NewLink returns the link to an address that comes from no file. An address
// without http:// or https:// is taken for a local path.
func NewLink(url string) Link {
	return Link{Text: url}.WithURL(url)
}

// WithURL returns the link as it would be if it led to another address.
func (l Link) WithURL(url string) Link {
	l.URL = url
	l.GitHub = ghlink.Of(url)
	switch {
	case l.GitHub != nil:
		l.Kind = Kind(l.GitHub.Kind)
	case address.IsHTTP(url) && isBlog(url):
		l.Kind = KindBlog
	case address.IsHTTP(url):
		l.Kind = KindWeb
	default:
		l.Kind = KindLocal
	}
	return l
}

// Matches reports whether a pattern matches the link's address, or its text if it has none.
// A pattern that starts with file:// is given a local link in that form, as lychee's are.
func (l Link) Matches(pattern *regexp.Regexp) bool {
	target := cmp.Or(l.URL, l.Text)
	if l.Kind != KindLocal || l.Flaw != NoFlaw || !strings.HasPrefix(strings.TrimPrefix(pattern.String(), "^"), "file:") {
		return pattern.MatchString(target)
	}
	dir := filepath.Dir(l.File)
	if strings.HasPrefix(target, "/") {
		dir = l.Root
	} else if strings.HasPrefix(target, "#") {
		target = path.Base(l.File) + target
	}
	dir, _ = filepath.Abs(dir) // Without a working folder, no file has been read.
	return pattern.MatchString("file://" + path.Join("/", filepath.ToSlash(dir), target))
}

// IsBareReference reports whether l is a reference such as #12 or a lone SHA,
// which does not name its repository.
func (l Link) IsBareReference() bool {
	return l.Kind.IsReference() && !strings.Contains(l.Text, "/")
}

// InRepository returns a bare reference as a link into OWNER/NAME.
func (l Link) InRepository(repo string) Link {
	target := l.Text[strings.LastIndexAny(l.Text, "#-;")+1:]
	return l.asReference(repo, target)
}

// asReference gives a reference to a number or a SHA its address, if the repository is known.
func (l Link) asReference(repo, target string) Link {
	view := ghlink.ViewIssues
	if l.Kind == KindCommitRef {
		view = ghlink.ViewCommit
	}
	l.URL = ""
	if repo != "" {
		l.URL = "https://github.com/" + repo + "/" + string(view) + "/" + target
		l.GitHub = ghlink.Of(l.URL)
		l.Clues = nil
	}
	return l
}

// Kind says what a link points at.
type Kind string

// The kinds of link.
const (
	KindRepo       Kind = "repo"
	KindPermalink  Kind = "permalink" // a file or folder at a commit
	KindFile       Kind = "file"      // a file or folder on a branch or tag
	KindCommit     Kind = "commit"
	KindIssue      Kind = "issue" // also pull requests and discussions
	KindRelease    Kind = "release"
	KindGist       Kind = "gist"
	KindProfile    Kind = "profile"
	KindGitHubPage Kind = "github-page" // any other page on GitHub
	KindBlog       Kind = "blog"        // a blog or one of its posts, going by the address
	KindWeb        Kind = "web"         // any other address
	KindLocal      Kind = "local"
	KindIssueRef   Kind = "issue-ref"
	KindCommitRef  Kind = "commit-ref"
)

// Kinds returns every kind of link.
func Kinds() []Kind {
	return []Kind{
		KindRepo, KindPermalink, KindFile, KindCommit, KindIssue, KindRelease, KindGist,
		KindProfile, KindGitHubPage, KindBlog, KindWeb, KindLocal, KindIssueRef, KindCommitRef,
	}
}

// IsAmong reports whether k is one of the kinds. A blog is on the web too.
func (k Kind) IsAmong(kinds []Kind) bool {
	return slices.Contains(kinds, k) || k == KindBlog && slices.Contains(kinds, KindWeb)
}

// IsReference reports whether links of the kind are written as #12 or as a SHA, and not as an address.
func (k Kind) IsReference() bool { return k == KindIssueRef || k == KindCommitRef }

// IsOnGitHub reports whether links of the kind lead to github.com, as those to gists do not.
func (k Kind) IsOnGitHub() bool {
	return k != KindGist && k != KindBlog && k != KindWeb && k != KindLocal
}

// A Flaw is the reason why something that was meant as a link has no usable address.
type Flaw uint8

// The flaws of a link. For those of Markdown, see [Options.Flawed].
const (
	NoFlaw         Flaw = iota
	UndefinedLabel      // [text][label], where nothing defines the label
	EmptyAddress        // [text]()
	Undecodable         // the address touches a byte that is not UTF-8
	MistypedScheme      // htps://…
	OwnDisk             // file:///home/… or C:/Users/…
)

// Place says where in its document a link stands.
type Place uint8

// The places that a link can stand in. All but InBody are reasons not to check it.
const (
	InBody Place = iota
	InCode
	InComment
	InUnusedDefinition
	InIgnoredLines // covered by a linkvet-ignore comment
)
