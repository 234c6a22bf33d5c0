package report

import (
	"bufio"
	"bytes"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/internal/sanitize"
	"github.com/linkvet/linkvet/internal/stored"
	"github.com/linkvet/linkvet/internal/textio"
)

// A History is the reports of several runs, oldest first. The zero value is ready to use. Close it when done.
type History struct {
	// links has those of all the runs, sorted by page and anchor.
	links sorter
	added int
	// problems has those of each run.
	problems [][]string
}

// Add reads the report of the next run, in JSON, or in CSV with at least the columns url and status.
// It returns the reasons why that run cannot be trusted, if there are any.
func (h *History) Add(source io.Reader) (problems []string, err error) {
	content, err := textio.Decompress(bufio.NewReader(source))
	if err != nil {
		return nil, err
	}
	text := bufio.NewReader(textio.NewReader(content))
	head, _ := text.Peek(stored.HeadBytes) // An error comes again when the rest is read.
	if bytes.HasPrefix(bytes.TrimSpace(head), []byte("{")) {
		problems, err = readSavedJSON(text, h.addLink)
	} else {
		problems, err = readSavedCSV(text, h.addLink)
	}
	h.problems = append(h.problems, problems)
	return problems, err
}

func readSavedJSON(text io.Reader, use func(r *row, links int)) (problems []string, err error) {
	tail, err := stored.Read[jsonTail](text, stored.Report, findingsMember, func(r *row) error {
		use(r, 1)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return tail.Problems, nil
}

// Close frees what the history holds.
func (h *History) Close() { _ = h.links.close() }

// addLink leaves the row's root out of its page, since a CSV does not have it.
func (h *History) addLink(r *row, links int) {
	// The release that wrote the row may have masked less.
	r.URL = sanitize.Clean(r.URL)
	page, anchor := r.pageAndAnchor()
	h.added++
	h.links.add(page, anchor, ascending(h.added), strconv.Itoa(len(h.problems)),
		string(r.Status), string(r.Reason), string(r.Drift), strconv.Itoa(links), r.citedAt())
}

// citedAt is the place of a link in a saved report, which may lack any of these columns.
func (r *linkRow) citedAt() string {
	at := r.File + textIf(r.File != "" && r.Line > 0, ":"+strconv.Itoa(r.Line))
	if at == "" || r.Record == "" {
		return at + r.inRecord()
	}
	return at + " (" + r.inRecord() + ")"
}

// A timeline is what each run says of one target.
type timeline struct {
	target string
	runs   []outcome
}

// A pageTimeline is that of a page as a whole, and of each address within it.
type pageTimeline struct {
	timeline
	addresses []timeline
}

// eachPage gathers the links of one page at a time.
func (h *History) eachPage(use func(*pageTimeline)) {
	var page *pageTimeline
	newTimeline := func(target string) timeline { return timeline{target, make([]outcome, len(h.problems))} }
	for fields := range h.links.all {
		if page == nil || fields[0] != page.target {
			if page != nil {
				use(page)
			}
			page = &pageTimeline{timeline: newTimeline(fields[0])}
		}
		address := fields[0] + fields[1]
		if len(page.addresses) == 0 || page.addresses[len(page.addresses)-1].target != address {
			page.addresses = append(page.addresses, newTimeline(address))
		}
		run, _ := strconv.Atoi(fields[3]) // addLink wrote the numbers.
		link := outcome{status: verdict.Status(fields[4]), reason: verdict.Reason(fields[5]), drift: verdict.Drift(fields[6])}
		link.links, _ = strconv.Atoi(fields[7])
		page.addresses[len(page.addresses)-1].add(run, link, fields[8])
		if isAboutAnchor(link.reason) {
			link.status = verdict.OK
			link.reason = ""
		}
		page.add(run, link, fields[8])
	}
	if page != nil {
		use(page)
	}
}

// maxPlaces is how many of a target's places a diff names.
const maxPlaces = 5

func (t *timeline) add(run int, link outcome, place string) {
	o := &t.runs[run]
	if o.links == 0 || urgency(link.status) < urgency(o.status) {
		o.status = link.status
		o.reason = link.reason
	}
	if driftUrgency(link.drift) < driftUrgency(o.drift) {
		o.drift = link.drift
	}
	o.links += link.links
	if strings.Contains(t.target, sanitize.Placeholder) {
		o.masked = append(o.masked, link.status)
	}
	if slices.Contains(o.places, place) {
		o.placed++
	} else if place != "" && len(o.places) < maxPlaces {
		o.places = append(o.places, place)
		o.placed++
	}
}
