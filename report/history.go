package report

import (
	"bufio"
	"bytes"
	"cmp"
	"io"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/internal/address"
	"github.com/linkvet/linkvet/internal/sanitize"
	"github.com/linkvet/linkvet/internal/stored"
	"github.com/linkvet/linkvet/internal/textio"
)

// A History is the reports of several runs, oldest first. The zero value is ready to use. Close it when done.
type History struct {
	// links has those of all the runs, sorted by page and anchor.
	links sorter
	added int
	// rooted has the links that start with "/". They wait for all the reports, since only JSON says which
	// folder that means. roots has that folder by the link's file, and lastRoot is for the other files.
	rooted   sorter
	roots    map[string]string
	lastRoot string
	// problems has those of each run.
	problems [][]string
}

// Add reads the report of the next run, in JSON, or in CSV with at least the columns url and status.
// It returns the reasons why that run cannot be trusted, if there are any.
func (h *History) Add(source io.Reader) (problems []string, err error) {
	if h.roots == nil {
		h.roots = map[string]string{}
	}
	content, err := textio.Decompress(source)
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
func (h *History) Close() { _ = h.close() }

func (h *History) close() error { return cmp.Or(h.links.close(), h.rooted.close()) }

// The fields of a link in a history.
const (
	pageField = iota
	anchorField
	numberField
	runField
	statusField
	reasonField
	driftField
	linksField
	placeField
	// Only a link that starts with "/" has its file, and its page as it was before the root was joined to it.
	fileField
	rootedField
)

func (h *History) addLink(r *row, links int) {
	// The release that wrote the row may have masked less.
	r.URL = sanitize.Clean(r.URL)
	page, anchor := r.pageAndAnchor()
	h.added++
	fields := [...]string{
		page, anchor, ascending(h.added), strconv.Itoa(len(h.problems)), string(r.Status), string(r.Reason), string(r.Drift),
		strconv.Itoa(links), r.citedAt(), r.File, page,
	}
	if !isRooted(r.Kind, r.URL) {
		h.links.add(fields[:fileField]...)
		return
	}
	h.rooted.add(fields[:]...)
	if r.Root != "" {
		h.roots[r.File] = r.Root
		h.lastRoot = r.Root
	}
}

// citedAt is the place of a link in a saved report, which may lack any of these columns.
func (r *linkRow) citedAt() string {
	at := r.File + textIf(r.File != "" && r.Line > 0, ":"+strconv.Itoa(r.Line))
	if at == "" || r.Record == "" {
		return at + r.inRecord()
	}
	return at + " (" + r.inRecord() + ")"
}

// eachPage gathers the links of one page at a time.
func (h *History) eachPage(use func(*pageTimeline)) {
	for fields := range h.rooted.all {
		fields[pageField] = path.Join(cmp.Or(h.roots[fields[fileField]], h.lastRoot, "."), fields[pageField])
		h.links.add(fields...)
	}
	_ = h.rooted.close() // This frees its memory. The error comes again when the history is closed.
	var page spellings
	for fields := range h.links.all {
		if fields[pageField] != page.all.target {
			page.each(use)
			page = spellings{}
		}
		page.all.addLink(fields[pageField], fields, len(h.problems))
		if len(fields) > rootedField {
			page.rooted.addLink(fields[rootedField], fields, len(h.problems))
		} else if !address.IsHTTP(fields[pageField]) {
			page.relative.addLink(fields[pageField], fields, len(h.problems))
		}
	}
	page.each(use)
}

// spellings has a page's timeline. For a local file, it also has those of the links that start with "/" and of the others.
type spellings struct{ all, rooted, relative pageTimeline }

// each keeps the two spellings apart if one was dead in a run in which the other
// was not, since on a site "/" may mean another folder than the root.
func (s *spellings) each(use func(*pageTimeline)) {
	agree := func(a, b outcome) bool { return a.links == 0 || b.links == 0 || a.isDead() == b.isDead() }
	if s.rooted.runs == nil || slices.EqualFunc(s.rooted.runs, s.relative.runs, agree) {
		use(&s.all)
		return
	}
	use(&s.rooted)
	use(&s.relative)
}

// A pageTimeline is that of a page as a whole, and of each address within it.
type pageTimeline struct {
	timeline
	addresses []timeline
}

// addLink expects the links in the order of their anchors.
func (p *pageTimeline) addLink(page string, fields []string, runs int) {
	if p.runs == nil {
		p.timeline = timeline{page, make([]outcome, runs)}
	}
	address := p.target + fields[anchorField]
	if len(p.addresses) == 0 || p.addresses[len(p.addresses)-1].target != address {
		p.addresses = append(p.addresses, timeline{address, make([]outcome, runs)})
	}
	status := verdict.Status(fields[statusField])
	reason := verdict.Reason(fields[reasonField])
	p.addresses[len(p.addresses)-1].add(fields, status, reason)
	if isAboutAnchor(reason) {
		p.add(fields, verdict.OK, "")
	} else {
		p.add(fields, status, reason)
	}
}

// A timeline is what each run says of one target.
type timeline struct {
	target string
	runs   []outcome
}

// maxPlaces is how many of a target's places a diff names.
const maxPlaces = 5

func (t *timeline) add(fields []string, status verdict.Status, reason verdict.Reason) {
	run, _ := strconv.Atoi(fields[runField]) // The history wrote the numbers.
	links, _ := strconv.Atoi(fields[linksField])
	o := &t.runs[run]
	if o.links == 0 || urgency(status) < urgency(o.status) {
		o.status = status
		o.reason = reason
	}
	if drift := verdict.Drift(fields[driftField]); driftUrgency(drift) < driftUrgency(o.drift) {
		o.drift = drift
	}
	o.links += links
	if strings.Contains(t.target, sanitize.Placeholder) {
		o.masked = append(o.masked, status)
	}
	if place := fields[placeField]; slices.Contains(o.places, place) {
		o.placed++
	} else if place != "" && len(o.places) < maxPlaces {
		o.places = append(o.places, place)
		o.placed++
	}
}
