package report

import (
	"bufio"
	"encoding/xml"
	"fmt"

	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/internal/printable"
)

type junitCounts struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
	Skipped  int    `xml:"skipped,attr"`
}

type junitSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Suites []junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	junitCounts
	Cases []junitCase `xml:"testcase"`
}

type junitCase struct {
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

// writeJUnit writes a suite for each file and a test for each link.
func writeJUnit(out *bufio.Writer, r *Report) error {
	all := junitSuites{junitCounts: junitCounts{Name: "linkvet"}}
	for i := range r.Findings {
		f := &r.Findings[i]
		row := rowOf(f)
		file := printable.Line(r.fromRoot(row.File))
		test := junitCase{
			Name:      fmt.Sprintf("%d:%d %s", row.Line, row.Column, printable.Line(row.Text)),
			ClassName: file, File: file, Line: row.Line,
		}
		switch {
		case r.Fails(f):
			test.Failure = outcomeSaying(row.message())
		case f.Known || f.Status == verdict.Skipped || f.Status == verdict.Unverified:
			test.Skipped = outcomeSaying(row.message())
		case needsAttention(&f.Verdict):
			test.Output = row.message()
		}
		all.add(test)
	}
	for _, problem := range r.problems() {
		all.add(junitCase{Name: problem, ClassName: "linkvet", Error: outcomeSaying(problem)})
	}

	out.WriteString(xml.Header + signature)
	encoder := xml.NewEncoder(out)
	encoder.Indent("", "  ")
	if err := encoder.Encode(all); err != nil {
		return err
	}
	return out.WriteByte('\n')
}

func (all *junitSuites) add(test junitCase) {
	if len(all.Suites) == 0 || all.Suites[len(all.Suites)-1].Name != test.ClassName {
		all.Suites = append(all.Suites, junitSuite{junitCounts: junitCounts{Name: test.ClassName}})
	}
	suite := &all.Suites[len(all.Suites)-1]
	suite.Cases = append(suite.Cases, test)
	for _, counts := range []*junitCounts{&all.junitCounts, &suite.junitCounts} {
		counts.Tests++
		switch {
		case test.Failure != nil:
			counts.Failures++
		case test.Error != nil:
			counts.Errors++
		case test.Skipped != nil:
			counts.Skipped++
		}
	}
}
