package report

import (
	"bufio"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/internal/ghlink"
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
		return cause{reason: r.Reason, what: "to " + r.writtenRepo()}
	case verdict.Renamed, verdict.UnmatchedReference:
		return cause{r.Reason, "to " + r.writtenRepo(), strings.ToLower(r.Detail)}
	case verdict.NeedsBuild:
		return cause{reason: r.Reason, what: "that only a build can check"}
	default:
		return cause{}
	}
}

func (r *row) writtenRepo() string {
	written, _ := ghlink.Parse(r.URL)
	return strings.ToLower(cmp.Or(written.Repo, r.Repo, r.host()))
}

// placesShown is how many more places of a cause are named.
const placesShown = 3

// An item is one thing to do: a finding, and any others that have the same cause.
type item struct {
	row
	fails bool
	cause cause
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

// A worklist gathers findings by their cause.
type worklist struct {
	items   []*item
	byCause map[cause]*item
}

func (w *worklist) add(r row, fails bool) {
	c := causeOf(&r)
	if shared := w.byCause[c]; shared != nil {
		shared.links++
		if len(shared.others) < placesShown {
			shared.others = append(shared.others, r.place())
		}
		return
	}
	next := &item{row: r, fails: fails, cause: c, links: 1}
	w.items = append(w.items, next)
	if c != (cause{}) {
		if w.byCause == nil {
			w.byCause = map[cause]*item{}
		}
		w.byCause[c] = next
	}
}

// sorted puts first what fails the run, and then goes by urgency and size. A format with a limit
// can so cut from the end.
func (w *worklist) sorted() []*item {
	slices.SortStableFunc(w.items, func(a, b *item) int {
		return cmp.Or(trueFirst(a.fails, b.fails), urgency(a.Status)-urgency(b.Status), b.links-a.links)
	})
	return w.items
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

// A digest is what the formats for a person's eyes keep of a run: its counts, and what there is to do.
type digest struct {
	out *bufio.Writer
	*summary
	work worklist
}

func newDigest(out *bufio.Writer, r *Report) digest { return digest{out: out, summary: newSummary(r)} }

func (d *digest) add(f *check.Finding) error { //nolint:unparam // Encoders get this method by embedding.
	r := d.report.rowOf(f)
	d.summary.add(f, &r)
	if d.report.isNews(f) {
		d.work.add(r, d.report.Fails(f))
	}
	return nil
}
