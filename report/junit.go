package report

import (
	"bufio"
	"bytes"
	"compress/flate"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/internal/sanitize"
)

type junitCounts struct {
	Name                             string
	Tests, Failures, Errors, Skipped int
}

func (c *junitCounts) count(test *junitCase) {
	c.Tests++
	switch {
	case test.Failure != nil:
		c.Failures++
	case test.Error != nil:
		c.Errors++
	case test.Skipped != nil:
		c.Skipped++
	}
}

func (c *junitCounts) attributes() string {
	var name strings.Builder
	_ = xml.EscapeText(&name, []byte(c.Name)) // A Builder does not fail.
	return fmt.Sprintf(`name="%s" tests="%d" failures="%d" errors="%d" skipped="%d"`,
		name.String(), c.Tests, c.Failures, c.Errors, c.Skipped)
}

type junitSuite struct {
	junitCounts
	testBytes int64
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
	out    *bufio.Writer
	report *Report
	all    junitCounts
	suites []junitSuite
	// input is the file of the latest link, and suiteName its name in the report.
	input, suiteName string
	// tests compresses into held.
	held  bytes.Buffer
	tests *flate.Writer
	// test is the one that encoder has written last.
	test    bytes.Buffer
	encoder *xml.Encoder
}

func newJUnitEncoder(out *bufio.Writer, r *Report) (_ encoder, err error) {
	e := &junitEncoder{out: out, report: r, all: junitCounts{Name: "linkvet"}}
	e.encoder = xml.NewEncoder(&e.test)
	e.encoder.Indent("    ", "  ")
	e.tests, err = flate.NewWriter(&e.held, flate.BestSpeed)
	return e, err
}

func (e *junitEncoder) add(f *check.Finding) error {
	row := rowOf(f)
	if e.suiteName == "" || row.File != e.input {
		e.input = row.File
		e.suiteName = sanitize.Line(e.report.fromRoot(row.File))
	}
	test := junitCase{
		Name:      fmt.Sprintf("%d:%d %s", row.Line, row.Column, sanitize.LineOfMasked(row.Text)),
		ClassName: e.suiteName, File: e.suiteName, Line: row.Line,
	}
	switch {
	case e.report.Fails(f):
		test.Failure = outcomeSaying(row.message())
	case f.Known || f.Status == verdict.Skipped || f.Status == verdict.Unverified:
		test.Skipped = outcomeSaying(row.message())
	case needsAttention(&f.Verdict):
		test.Output = row.message()
	}
	return e.addTest(&test)
}

func (e *junitEncoder) addTest(test *junitCase) error {
	if len(e.suites) == 0 || e.suites[len(e.suites)-1].Name != test.ClassName {
		e.suites = append(e.suites, junitSuite{junitCounts: junitCounts{Name: test.ClassName}})
	}
	suite := &e.suites[len(e.suites)-1]
	suite.count(test)
	e.all.count(test)
	e.test.Reset()
	if err := e.encoder.Encode(test); err != nil {
		return err
	}
	// The encoder starts each but its first with a line break.
	size, err := fmt.Fprintf(e.tests, "%s\n", bytes.TrimPrefix(e.test.Bytes(), []byte("\n")))
	suite.testBytes += int64(size)
	return err
}

func (e *junitEncoder) finish(notes []string) error {
	var errs []error
	for _, problem := range e.report.problems() {
		errs = append(errs, e.addTest(&junitCase{Name: problem, ClassName: "linkvet", Error: outcomeSaying(problem)}))
	}
	for _, note := range notes {
		errs = append(errs, e.addTest(&junitCase{Name: note, ClassName: "linkvet", Skipped: outcomeSaying(note)}))
	}
	errs = append(errs, e.tests.Close())
	tests := flate.NewReader(&e.held)
	fmt.Fprintf(e.out, "%s%s<testsuites %s>\n", xml.Header, signature, e.all.attributes())
	for _, suite := range e.suites {
		fmt.Fprintf(e.out, "  <testsuite %s>\n", suite.attributes())
		if _, err := io.CopyN(e.out, tests, suite.testBytes); err != nil {
			return err
		}
		e.out.WriteString("  </testsuite>\n")
	}
	e.out.WriteString("</testsuites>\n")
	return errors.Join(errs...)
}
