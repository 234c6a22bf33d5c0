package report

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/check/verdict"
)

// A cause is something that makes any number of links fail alike, such as a dead host.
type cause struct {
	reason verdict.Reason
	// what completes "12 links …".
	what string
	// detail tells causes apart that share a reason, such as the new names of a repository and of its branch.
	detail string
}

// causeOf returns the zero cause for a finding that stands alone.
func causeOf(r *row) cause {
	if hasDrifted(&r.Verdict) {
		return cause{}
	}
	switch r.Reason {
	case verdict.NoSuchHost, verdict.BadCertificate, verdict.Parked, verdict.BotWall, verdict.LoginRequired,
		verdict.RateLimited, verdict.Timeout, verdict.ServerError, verdict.DNSFailure, verdict.ConnectionFailed,
		verdict.UntrustedCertificate, verdict.CatchAll, verdict.NeedsToken, verdict.PermanentRedirect:
		return cause{reason: r.Reason, what: "to " + r.host()}
	case verdict.MissingRepository, verdict.TakenDown, verdict.PrivateRepository, verdict.ArchivedRepository:
		return cause{reason: r.Reason, what: "to " + r.repoOfCause()}
	case verdict.Renamed, verdict.UnmatchedReference:
		return cause{r.Reason, "to " + r.repoOfCause(), r.Detail}
	case verdict.NeedsBuild:
		return cause{reason: r.Reason, what: "that only a build can check"}
	default:
		return cause{}
	}
}

// repoOfCause is the name as it was written, since that is what has to be corrected.
func (r *row) repoOfCause() string { return cmp.Or(r.writtenRepo(), r.Repo, r.host()) }

// key ignores letter case, as GitHub does in the names of repositories.
func (c cause) key() cause {
	return cause{c.reason, strings.ToLower(c.what), strings.ToLower(c.detail)}
}

// placesShown is how many more places of a cause are named.
const placesShown = 3

// An item is one thing to do: a finding, and any others that have the same cause.
type item struct {
	row
	fails bool
	cause cause
	// number is its first link's place in the run.
	number int
	// links counts the first one too, and others has the places of the next few.
	links  int
	others []string
}

// rest tells of the links that the item stands for, or is empty if it stands for one.
func (i *item) rest(quote func(string) string) string {
	if i.links == 1 {
		return ""
	}
	places := make([]string, len(i.others))
	for n, place := range i.others {
		places[n] = quote(place)
	}
	unnamed := i.links - 1 - len(places)
	return fmt.Sprintf("%d links %s in all; also at %s%s", i.links, quote(i.cause.what), strings.Join(places, ", "),
		textIf(unnamed > 0, " and "+plural(unnamed, "more place")))
}

// A worklist is what there is to do. It gathers findings by their cause, and sorts the items that result.
type worklist struct {
	*Writer
	// format writes an item as the report shows it.
	format func(*item) string
	// putsSharedLast moves the items that stand for several links to the end.
	putsSharedLast bool

	byCause map[cause]*item
	sorted  sorter
}

func newWorklist(w *Writer, format func(*item) string) *worklist {
	return &worklist{Writer: w, format: format, byCause: map[cause]*item{}}
}

// add counts a finding's target, and lists the finding if it is something to do.
func (w *worklist) add(f *check.Finding) {
	r := w.rowOf(f)
	w.counts.addTarget(r)
	if w.report.isListed(f) {
		w.list(r, w.report.Fails(f))
	}
}

func (w *worklist) list(r *row, fails bool) {
	c := causeOf(r)
	if shared := w.byCause[c.key()]; shared != nil {
		shared.links++
		if len(shared.others) < placesShown {
			shared.others = append(shared.others, r.place())
		}
		return
	}
	next := &item{row: *r, fails: fails, cause: c, links: 1, number: w.counts.links}
	if c == (cause{}) {
		w.sort(next)
	} else {
		w.byCause[c.key()] = next
	}
}

// sort puts first what fails the run, and then goes by urgency and size. A format with a limit
// can so cut from the end.
func (w *worklist) sort(i *item) {
	w.sorted.add(falseFirst(w.putsSharedLast && i.links > 1), falseFirst(!i.fails),
		strconv.Itoa(urgency(i.Status)), descending(i.links), ascending(i.number), w.format(i))
}

// drain passes the text of every item to use, in order.
func (w *worklist) drain(use func(text string, fails bool)) error {
	for _, i := range w.byCause {
		w.sort(i)
	}
	for fields := range w.sorted.all {
		use(fields[5], fields[1] == falseFirst(false))
	}
	return w.sorted.close()
}
