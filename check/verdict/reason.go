package verdict

import (
	"maps"
	"slices"
)

// Reason says why a link has its status. An ok link has none.
type Reason string

// The reasons, by status. [Reason.Meaning] explains each.
const (
	Excluded         Reason = "excluded"
	Offline          Reason = "offline"
	InCode           Reason = "in-code"
	InComment        Reason = "in-comment"
	UnusedDefinition Reason = "unused-definition"
	Placeholder      Reason = "placeholder"
	PrivateAddress   Reason = "private-address"
	OutsideRoot      Reason = "outside-root"
	ActsOnVisit      Reason = "acts-on-visit"
	Fixture          Reason = "fixture"

	NotFound          Reason = "not-found"
	Gone              Reason = "gone"
	NoSuchHost        Reason = "no-such-host"
	RedirectLoop      Reason = "redirect-loop"
	BadCertificate    Reason = "bad-certificate"
	InvalidURL        Reason = "invalid-url"
	TakenDown         Reason = "taken-down"
	MissingRepository Reason = "missing-repository"
	MissingRevision   Reason = "missing-revision"
	MissingPath       Reason = "missing-path"
	LineOutOfRange    Reason = "line-out-of-range"
	MissingIssue      Reason = "missing-issue"
	MissingComment    Reason = "missing-comment"

	MissingAnchor      Reason = "missing-anchor"
	Soft404            Reason = "soft-404"
	PrivateRepository  Reason = "private-repository"
	UnmatchedReference Reason = "unmatched-reference"
	Parked             Reason = "parked"
	NotInSource        Reason = "not-in-source"
	UndefinedLabel     Reason = "undefined-label"
	EmptyAddress       Reason = "empty-address"
	NotListed          Reason = "not-listed"
	GuessedRedirect    Reason = "guessed-redirect"

	ArchivedRepository Reason = "archived-repository"

	BotWall              Reason = "bot-wall"
	LoginRequired        Reason = "login-required"
	RateLimited          Reason = "rate-limited"
	Timeout              Reason = "timeout"
	ServerError          Reason = "server-error"
	UnexpectedReply      Reason = "unexpected-reply"
	DNSFailure           Reason = "dns-failure"
	ConnectionFailed     Reason = "connection-failed"
	UntrustedCertificate Reason = "untrusted-certificate"
	NoNetwork            Reason = "no-network"
	NoRepository         Reason = "no-repository"
	NeedsToken           Reason = "needs-token"
	Truncated            Reason = "truncated"
	TooLarge             Reason = "too-large"
	Unreadable           Reason = "unreadable"
	Interrupted          Reason = "interrupted"
	CatchAll             Reason = "catch-all"
	NeedsBuild           Reason = "needs-build"
	NotCheckedOut        Reason = "not-checked-out"
	AnchorNotChecked     Reason = "anchor-not-checked"
	Unreleased           Reason = "unreleased"

	PermanentRedirect Reason = "permanent-redirect"
	Renamed           Reason = "renamed"
	Transferred       Reason = "transferred"
)

var reasons = map[Reason]struct {
	status          Status
	meaning, advice string
}{
	Excluded:         {Skipped, "left out by a flag, a pattern or a comment", "Nothing"},
	Offline:          {Skipped, "a remote link in an offline run", "Run without --offline"},
	InCode:           {Skipped, "the link is in code", "Pass --include-code, or look for an unclosed fence"},
	InComment:        {Skipped, "the link is in a comment", "Pass --include-code"},
	UnusedDefinition: {Skipped, "nothing uses this link definition", "Use it or delete it"},
	Placeholder:      {Skipped, "a template or a name reserved for examples", "Nothing"},
	PrivateAddress:   {Skipped, "the host is on a private network", "Pass --allow-private, if you trust the input"},
	OutsideRoot:      {Skipped, "the path leaves the root folder", "Widen --root"},
	ActsOnVisit:      {Skipped, "opening the address would do something", "Remove it, as any reader can use it"},
	Fixture:          {Skipped, "the file is a test's input or output", "Name its folder to check it"},

	NotFound:          {Broken, "the server says that there is no such page", "Replace it; --wayback looks for a capture"},
	Gone:              {Broken, "the page or issue was deleted", "Replace it, or remove it"},
	NoSuchHost:        {Broken, "the host name does not exist", "Check the spelling; --wayback looks for a capture"},
	RedirectLoop:      {Broken, "the redirects never end", "Link to the page itself"},
	BadCertificate:    {Broken, "the certificate has expired or is not this host's", "Tell the owner, or link elsewhere"},
	InvalidURL:        {Broken, "the address is malformed", "Correct it"},
	TakenDown:         {Broken, "GitHub has blocked the repository", "Remove it"},
	MissingRepository: {Broken, "the repository does not exist, or is private", "Correct it, or remove it"},
	MissingRevision:   {Broken, "the commit, branch or tag does not exist", "Pin the link to a commit that exists"},
	MissingPath:       {Broken, "the file or folder does not exist", "Correct the path"},
	LineOutOfRange:    {Broken, "the line is past the end of the file", "Correct the number, and pin the commit"},
	MissingIssue:      {Broken, "the issue, pull request or discussion does not exist", "Correct the number or the repository"},
	MissingComment:    {Broken, "the comment is not in that thread", "Link to the thread"},

	MissingAnchor:      {Suspect, "the page has no such anchor", "Open it, and correct the fragment"},
	Soft404:            {Suspect, "the site answers as it does for a page that does not exist", "Open it; --wayback looks for a capture"},
	PrivateRepository:  {Suspect, "only the token can see the repository", "Keep it only if every reader has access"},
	UnmatchedReference: {Suspect, "what looks like a reference matches nothing", "Correct it, unless it is only prose"},
	Parked:             {Suspect, "the site is parked, for sale, suspended or freshly installed", "Open it; --wayback looks for a capture"},
	NotInSource:        {Suspect, "the site's source does not produce this address or anchor", "Correct it, or check the built site"},
	UndefinedLabel:     {Suspect, "the link's label has no definition", "Define the label"},
	EmptyAddress:       {Suspect, "the link has text but no address", "Fill the address in"},
	NotListed:          {Suspect, "the platform's API does not list the video or post", "Open it; --wayback looks for a capture"},
	GuessedRedirect:    {Suspect, "the site redirects to a page with a similar name, as it does for any misspelling", "See whether that is the page that was meant"},

	ArchivedRepository: {Archived, "the repository is read-only", "Look for a successor, or say that it is archived"},

	BotWall:              {Unverified, "the site turns programs away", "Open it in a browser"},
	LoginRequired:        {Unverified, "the page is behind a sign-in", "Open it signed in"},
	RateLimited:          {Unverified, "the host refuses more requests for now", "Set a token for GitHub, or run again later with --cache"},
	Timeout:              {Unverified, "the host did not answer in time", "Try later, or raise --timeout"},
	ServerError:          {Unverified, "the server failed", "Try later"},
	UnexpectedReply:      {Unverified, "the reply neither confirms nor denies the link", "Open it"},
	DNSFailure:           {Unverified, "the host name could not be looked up", "Try later"},
	ConnectionFailed:     {Unverified, "the connection was refused or cut", "Try later"},
	UntrustedCertificate: {Unverified, "the certificate's chain is incomplete or unknown here", "Open it, or install the root certificate"},
	NoNetwork:            {Unverified, "this machine's network or proxy was not working", "Connect, set HTTPS_PROXY, or pass --offline"},
	NoRepository:         {Unverified, "a bare reference with no repository to look in", "Pass --repo or --search"},
	NeedsToken:           {Unverified, "only GitHub's GraphQL API can tell", "Set GITHUB_TOKEN"},
	Truncated:            {Unverified, "the address may be cut off", "Restore the whole address, or save the file as UTF-8"},
	TooLarge:             {Unverified, "the answer lies past the size limit", "Open it"},
	Unreadable:           {Unverified, "the local target could not be read", "Check its permissions"},
	Interrupted:          {Unverified, "the run was stopped first", "Run again; --cache keeps the progress"},
	CatchAll:             {Unverified, "the site gives the same answer for any address", "Open it, and see whether the page is there"},
	NeedsBuild:           {Unverified, "only building the site can tell", "Check the built site"},
	NotCheckedOut:        {Unverified, "the target is in a part of the repository that is not on disk", "Check it out"},
	AnchorNotChecked:     {Unverified, "the page is there, but its anchors cannot be read", "Open it, and look for the place"},
	Unreleased:           {Unverified, "the version is later than any that your own repository has", "Check it again after the release"},

	PermanentRedirect: {Moved, "the address redirects permanently", "Run linkvet fix, or open it if there is no suggestion"},
	Renamed:           {Moved, "the repository or branch was renamed", "Run linkvet fix, before the old name is reused"},
	Transferred:       {Moved, "the issue was moved to another repository", "Run linkvet fix"},
}

// Reasons returns every reason, sorted by name.
func Reasons() []Reason { return slices.Sorted(maps.Keys(reasons)) }

// Status returns the status that goes with the reason. The one exception is a
// missing anchor in a local file, which is broken: there the whole file is in view.
func (r Reason) Status() Status { return reasons[r].status }

// Meaning explains the reason in a few words.
func (r Reason) Meaning() string { return reasons[r].meaning }

// Advice says in a few words what to do about a link with the reason.
func (r Reason) Advice() string { return reasons[r].advice }

// IsTransient reports whether the reason tells of the state of a host or of the network, and nothing
// of a link, so that asking later may give another verdict.
func (r Reason) IsTransient() bool {
	return r.IsUnreachable() || r == RateLimited || r == NoNetwork
}

// IsUnreachable reports whether the reason is a failure of the host, as in an outage or once it is gone for good.
// A bot wall or a rate limit shows that the server is there.
func (r Reason) IsUnreachable() bool {
	return slices.Contains([]Reason{Timeout, ConnectionFailed, DNSFailure, ServerError}, r)
}
