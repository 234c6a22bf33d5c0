package report

import (
	"bytes"
	"compress/flate"
	"encoding/xml"
	"fmt"
	"io"
	"strings"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/internal/sanitize"
)

type junitSuite struct {
	name                             string
	tests, failures, errors, skipped int
	// size is how many bytes its tests take.
	size int64
}

func (s *junitSuite) count(test *junitCase) {
	s.tests++
	switch {
	case test.Failure != nil:
		s.failures++
	case test.Error != nil:
		s.errors++
	case test.Skipped != nil:
		s.skipped++
	}
}

func (s *junitSuite) attributes() string {
	var name strings.Builder
	_ = xml.EscapeText(&name, []byte(s.name)) // A Builder does not fail.
	return fmt.Sprintf(`name="%s" tests="%d" failures="%d" errors="%d" skipped="%d"`,
		name.String(), s.tests, s.failures, s.errors, s.skipped)
}

type junitCase struct {
	XMLName   xml.Name      `xml:"testcase"`
	Name      string        `xml:"name,attr"`
	ClassName string        `xml:"classname,attr"`
	File      string        `xml:"file,attr,omitempty"`
	Line      int           `xml:"line,attr,omitempty"`
	Failure   *junitOutcome `xml:"failure"`
	Error     *junitOutcome `xml:"error"`
	Skipped   *junitOutcome `xml:"skipped"`
	Output    string        `xml:"system-out,omitempty"`
}

// A junitOutcome has its message twice, since some viewers show only the attribute, and GitLab only the content.
type junitOutcome struct {
	Message string `xml:"message,attr"`
	Content string `xml:",chardata"`
}

func outcomeSaying(message string) *junitOutcome { return &junitOutcome{message, message} }

// A junitEncoder writes a suite for each file and a test for each link. Counts come before
// what they count, so the tests wait until the end, compressed to a small part of their size.
type junitEncoder struct {
	*Writer
	all    junitSuite
	suites []junitSuite
	// input is the file of the latest link, and suiteName its name in the report.
	input, suiteName string
	// A test passes from xml through latest and compressor into held. None of them can fail.
	xml          *xml.Encoder
	compressor   *flate.Writer
	latest, held bytes.Buffer
}

func newJUnitEncoder(w *Writer) encoder {
	e := &junitEncoder{Writer: w, all: junitSuite{name: "linkvet"}}
	e.compressor, _ = flate.NewWriter(&e.held, flate.BestSpeed)
	e.xml = xml.NewEncoder(&e.latest)
	e.xml.Indent("    ", "  ")
	e.latest.WriteByte('\n') // The encoder starts each test but its first with a line break.
	return encoder{e.add, e.finish}
}

func (e *junitEncoder) add(f *check.Finding) {
	r := e.rowOf(f)
	if e.suiteName == "" || r.File != e.input {
		e.input = r.File
		e.suiteName = sanitize.Line(e.report.fromRoot(r.File))
	}
	test := junitCase{
		Name:      fmt.Sprintf("%d:%d %s", r.Line, r.Column, sanitize.LineOfMasked(r.Text)),
		ClassName: e.suiteName, File: e.suiteName, Line: r.Line,
	}
	switch {
	case e.report.Fails(f):
		test.Failure = outcomeSaying(r.message())
	case f.Known || f.Status == verdict.Skipped || f.Status == verdict.Unverified:
		test.Skipped = outcomeSaying(r.message())
	case needsAttention(&f.Verdict):
		test.Output = r.message()
	}
	e.addTest(&test)
}

func (e *junitEncoder) addTest(test *junitCase) {
	if len(e.suites) == 0 || e.suites[len(e.suites)-1].name != test.ClassName {
		e.suites = append(e.suites, junitSuite{name: test.ClassName})
	}
	suite := &e.suites[len(e.suites)-1]
	suite.count(test)
	e.all.count(test)
	_ = e.xml.Encode(test)
	size, _ := e.latest.WriteTo(e.compressor)
	suite.size += size
}

func (e *junitEncoder) finish() error {
	for _, problem := range e.report.problems() {
		e.addTest(&junitCase{Name: problem, ClassName: "linkvet", Error: outcomeSaying(problem)})
	}
	for _, note := range e.citations.Notes() {
		e.addTest(&junitCase{Name: note, ClassName: "linkvet", Skipped: outcomeSaying(note)})
	}
	e.compressor.Close()
	tests := flate.NewReader(&e.held)
	fmt.Fprintf(e.out, "%s%s<testsuites %s>\n", xml.Header, signature, e.all.attributes())
	for _, suite := range e.suites {
		fmt.Fprintf(e.out, "  <testsuite %s>", suite.attributes())
		if _, err := io.CopyN(e.out, tests, suite.size); err != nil {
			return err
		}
		e.out.WriteString("\n  </testsuite>\n")
	}
	e.out.WriteString("</testsuites>\n")
	return nil
}
