package report

import (
	"bufio"
	"fmt"
	"strings"

	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/internal/sanitize"
	"github.com/linkvet/linkvet/internal/stored"
)

// signature opens the formats that could otherwise be taken for an input.
const signature = stored.Comment + "\n"

type markdownEncoder struct{ digest }

func newMarkdownEncoder(out *bufio.Writer, r *Report) (encoder, error) {
	return &markdownEncoder{newDigest(out, r, (*item).inMarkdown)}, nil
}

func (e *markdownEncoder) finish(notes []string) error {
	emphasize := func(status verdict.Status, text string) string {
		if status.NeedsAttention() {
			return "**" + text + "**"
		}
		return text
	}
	page := markdownPage{out: e.out, maxBytes: e.report.MaxBytes}
	page.write(signature + "## Links\n\n" + e.line(emphasize) + "\n")
	if line := e.report.PassedOver.String(); line != "" {
		page.write("\n" + code(line) + "\n")
	}
	for _, note := range notes {
		page.write("\n" + note + ".\n")
	}
	page.writeProblems(e.report.Problems)
	err := e.work.drain(func(text string, fails bool) {
		heading := "Worth a look"
		if fails {
			heading = "Failing"
		}
		page.writeItem(heading, text)
	})
	page.end("more finding")
	return err
}

// A markdownPage is lists under headings. It leaves out the items that would take it past a size.
type markdownPage struct {
	out *bufio.Writer
	// maxBytes is 0 if there is no limit.
	maxBytes, written int
	heading           string
	omitted           int
}

// write reports whether the text fitted.
func (p *markdownPage) write(text string) bool {
	const roomForLastLine = 100
	p.written += len(text)
	if p.maxBytes > 0 && p.written+roomForLastLine > p.maxBytes {
		return false
	}
	p.out.WriteString(text)
	return true
}

func (p *markdownPage) writeProblems(problems []string) {
	for _, problem := range problems {
		p.write("\n> **This run cannot be trusted:** " + code(problem) + "\n")
	}
}

func (p *markdownPage) writeItem(heading, text string) {
	if heading != p.heading {
		p.heading = heading
		text = "\n### " + heading + "\n\n" + text
	}
	if !p.write(text) {
		p.omitted++
	}
}

func (p *markdownPage) end(noun string) {
	if p.omitted > 0 {
		fmt.Fprintf(p.out, "\n%s did not fit here.\n", plural(p.omitted, noun))
	}
}

func (i *item) inMarkdown() string {
	var text strings.Builder
	fmt.Fprintf(&text, "- **%s** %s at %s\n", i.Status, code(i.Text), code(i.place()))
	for _, line := range []string{
		textIf(i.evidence() != "", code(i.evidence())), textIf(i.Suggestion != "", "use "+code(i.Suggestion)), i.rest(code),
	} {
		text.WriteString(textIf(line != "", "  - "+line+"\n"))
	}
	return text.String()
}

// code returns a code span: the one place where GitHub makes no mention, link or markup of text.
func code(text string) string {
	text = sanitize.Line(text)
	var longest, run int // of backticks
	for _, r := range text {
		run++
		if r != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	if longest > 0 || text == "" {
		text = " " + text + " "
	}
	fence := strings.Repeat("`", longest+1)
	return fence + text + fence
}
