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
	status  Status
	meaning string
}{
	Excluded:         {Skipped, "left out by a flag, a pattern or a comment"},
	Offline:          {Skipped, "a remote link in an offline run"},
	InCode:           {Skipped, "the link is in code"},
	InComment:        {Skipped, "the link is in a comment"},
	UnusedDefinition: {Skipped, "nothing uses this link definition"},
	Placeholder:      {Skipped, "a template or a name reserved for examples"},
	PrivateAddress:   {Skipped, "the host is on a private network"},
	OutsideRoot:      {Skipped, "the path leaves the root folder"},
	ActsOnVisit:      {Skipped, "opening the address would do something"},
	Fixture:          {Skipped, "the file is a test's input or output"},

	NotFound:          {Broken, "the server says that there is no such page"},
	Gone:              {Broken, "the page or issue was deleted"},
	NoSuchHost:        {Broken, "the host name does not exist"},
	RedirectLoop:      {Broken, "the redirects never end"},
	BadCertificate:    {Broken, "the certificate has expired or is not this host's"},
	InvalidURL:        {Broken, "the address is malformed"},
	TakenDown:         {Broken, "GitHub has blocked the repository"},
	MissingRepository: {Broken, "the repository does not exist, or is private"},
	MissingRevision:   {Broken, "the commit, branch or tag does not exist"},
	MissingPath:       {Broken, "the file or folder does not exist"},
	LineOutOfRange:    {Broken, "the line is past the end of the file"},
	MissingIssue:      {Broken, "the issue, pull request or discussion does not exist"},
	MissingComment:    {Broken, "the comment is not in that thread"},

	MissingAnchor:      {Suspect, "the page has no such anchor"},
	Soft404:            {Suspect, "the site answers as it does for a page that does not exist"},
	PrivateRepository:  {Suspect, "only the token can see the repository"},
	UnmatchedReference: {Suspect, "what looks like a reference matches nothing"},
	Parked:             {Suspect, "the site is parked, for sale, suspended or freshly installed"},
	NotInSource:        {Suspect, "the site's source does not produce this address or anchor"},
	UndefinedLabel:     {Suspect, "the link's label has no definition"},
	EmptyAddress:       {Suspect, "the link has text but no address"},
	NotListed:          {Suspect, "the platform's API does not list the video or post"},
	GuessedRedirect:    {Suspect, "the site redirects to a page with a similar name, as it does for any misspelling"},

	ArchivedRepository: {Archived, "the repository is read-only"},

	BotWall:              {Unverified, "the site turns programs away"},
	LoginRequired:        {Unverified, "the page is behind a sign-in"},
	RateLimited:          {Unverified, "the host refuses more requests for now"},
	Timeout:              {Unverified, "the host did not answer in time"},
	ServerError:          {Unverified, "the server failed"},
	UnexpectedReply:      {Unverified, "the reply neither confirms nor denies the link"},
	DNSFailure:           {Unverified, "the host name could not be looked up"},
	ConnectionFailed:     {Unverified, "the connection was refused or cut"},
	UntrustedCertificate: {Unverified, "the certificate's chain is incomplete or unknown here"},
	NoNetwork:            {Unverified, "this machine's network or proxy was not working"},
	NoRepository:         {Unverified, "a bare reference with no repository to look in"},
	NeedsToken:           {Unverified, "only GitHub's GraphQL API can tell"},
	Truncated:            {Unverified, "the address may be cut off"},
	TooLarge:             {Unverified, "the answer lies past the size limit"},
	Unreadable:           {Unverified, "the local target could not be read"},
	Interrupted:          {Unverified, "the run was stopped first"},
	CatchAll:             {Unverified, "the site gives the same answer for any address"},
	NeedsBuild:           {Unverified, "only building the site can tell"},
	NotCheckedOut:        {Unverified, "the target is in a part of the repository that is not on disk"},
	AnchorNotChecked:     {Unverified, "the page is there, but its anchors cannot be read"},
	Unreleased:           {Unverified, "the version is later than any that your own repository has"},

	PermanentRedirect: {Moved, "the address redirects permanently"},
	Renamed:           {Moved, "the repository or branch was renamed"},
	Transferred:       {Moved, "the issue was moved to another repository"},
}

// Reasons returns every reason, sorted by name.
func Reasons() []Reason { return slices.Sorted(maps.Keys(reasons)) }

// Status returns the status that goes with the reason. The one exception is a
// missing anchor in a local file, which is broken: there the whole file is in view.
func (r Reason) Status() Status { return reasons[r].status }

// Meaning explains the reason in a few words.
func (r Reason) Meaning() string { return reasons[r].meaning }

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
