package report

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/internal/sanitize"
	"github.com/linkvet/linkvet/internal/stored"
	"github.com/linkvet/linkvet/internal/textio"
)

// A Snapshot is the verdict on each target of one run.
type Snapshot struct {
	// Problems say why the run cannot be trusted, if it was saved as JSON.
	Problems []string
	targets  map[string]standing
}

// A standing is a target's most urgent verdict, and its number of links.
type standing struct {
	status verdict.Status
	reason verdict.Reason
	drift  verdict.Drift
	links  int
	// statuses has that of each link, if the target is masked and so may stand for several.
	statuses []verdict.Status
}

// ReadSnapshot reads a report in JSON, or in CSV with at least the columns url and status.
func ReadSnapshot(source io.Reader) (*Snapshot, error) {
	s := &Snapshot{targets: map[string]standing{}}
	text := bufio.NewReader(textio.NewReader(source))
	head, _ := text.Peek(stored.HeadBytes) // An error comes again when the rest is read.
	if !bytes.HasPrefix(bytes.TrimSpace(head), []byte("{")) {
		return s, s.readTable(text, head)
	}
	tail, err := stored.Read[jsonTail](text, stored.Report, findingsMember, func(r *row) error {
		s.add(r, 1)
		return nil
	})
	if err != nil {
		return nil, err
	}
	s.Problems = tail.Problems
	return s, nil
}

func (s *Snapshot) add(r *row, links int) {
	name := sanitize.Clean(r.resolved())
	known, seen := s.targets[name]
	if !seen || urgency(r.Status) < urgency(known.status) {
		known.status, known.reason = r.Status, r.Reason
	}
	if known.drift == "" || known.drift == verdict.Current {
		known.drift = cmp.Or(r.Drift, known.drift)
	}
	known.links += links
	if strings.Contains(name, sanitize.Placeholder) {
		known.statuses = append(known.statuses, r.Status)
	}
	s.targets[name] = known
}

// readTable also takes a table that a spreadsheet has saved with another separator, and one that is grouped by target.
func (s *Snapshot) readTable(text io.Reader, head []byte) error {
	table := csv.NewReader(text)
	if first := bytes.IndexAny(head, ",;\t"); first >= 0 {
		table.Comma = rune(head[first])
	}
	header, _ := table.Read()
	if !slices.Contains(header, "url") || !slices.Contains(header, "status") {
		return errors.New("not a report in JSON, nor one in CSV with the columns url and status")
	}
	for {
		cells, err := table.Read()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		cell := func(name string) string {
			if i := slices.Index(header, name); i >= 0 {
				return withoutFormulaGuard(cells[i])
			}
			return ""
		}
		r := row{linkRow: linkRow{File: cell("file"), Text: cell("text"), URL: cell("url")}}
		r.Reason, r.Drift = verdict.Reason(cell("reason")), verdict.Drift(cell("drift"))
		if err := r.Status.UnmarshalText([]byte(cell("status"))); err != nil {
			line, _ := table.FieldPos(0)
			return fmt.Errorf("line %d: %w", line, err)
		}
		r.Kind = extract.NewLink(r.URL).Kind
		links, _ := strconv.Atoi(cell("links")) // Only a grouped table has them.
		s.add(&r, max(links, 1))
	}
}
