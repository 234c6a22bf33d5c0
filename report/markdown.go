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

func newMarkdownEncoder(w *Writer) encoder {
	work := newWorklist(w, (*item).inMarkdown)
	return encoder{work.add, work.writeMarkdown}
}

func (w *worklist) writeMarkdown() error {
	emphasize := func(status verdict.Status, text string) string {
		if status.NeedsAttention() {
			return "**" + text + "**"
		}
		return text
	}
	page := markdownPage{out: w.out, maxBytes: w.MaxBytes}
	page.write(signature + "## Links\n\n" + w.summary(emphasize) + "\n")
	if line := w.report.PassedOver.String(); line != "" {
		page.write("\n" + code(line) + "\n")
	}
	for _, note := range w.citations.Notes() {
		page.write("\n" + note + ".\n")
	}
	page.writeProblems(w.report.Problems)
	err := w.drain(func(text string, fails bool) {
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
	return fmt.Sprintf("- **%s** %s at %s\n", i.Status, code(i.Text), code(i.place())) + lines("  - ",
		textIf(i.evidence() != "", code(i.evidence())),
		textIf(i.Suggestion != "", "use "+code(i.Suggestion)),
		i.rest(code),
	)
}

// code returns a code span: the one place where GitHub makes no mention, link or markup of text.
func code(text string) string {
	text = sanitize.Line(text)
	longest := 0
	for backticks := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '`' }) {
		longest = max(longest, len(backticks))
	}
	if longest > 0 || text == "" {
		text = " " + text + " "
	}
	fence := strings.Repeat("`", longest+1)
	return fence + text + fence
}
