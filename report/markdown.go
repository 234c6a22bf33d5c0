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
	return &markdownEncoder{newDigest(out, r)}, nil
}

func (e *markdownEncoder) finish(notes []string) error {
	const roomForLastLine = 100
	written := 0
	fits := func(text string) bool {
		written += len(text)
		if limit := e.report.MaxBytes; limit > 0 && written+roomForLastLine > limit {
			return false
		}
		e.out.WriteString(text)
		return true
	}
	fits(signature + "## Links\n\n" + e.line(func(status verdict.Status, text string) string {
		if status.NeedsAttention() {
			return "**" + text + "**"
		}
		return text
	}) + "\n")
	if line := e.report.PassedOver.String(); line != "" {
		fits("\n" + code(line) + "\n")
	}
	for _, note := range notes {
		fits("\n" + note + ".\n")
	}
	for _, problem := range e.report.Problems {
		fits("\n> **This run cannot be trusted:** " + code(problem) + "\n")
	}
	items := e.work.sorted()
	for n, i := range items {
		text := i.inMarkdown()
		if n == 0 && i.fails {
			text = "\n### Failing\n\n" + text
		} else if !i.fails && (n == 0 || items[n-1].fails) {
			text = "\n### Worth a look\n\n" + text
		}
		if !fits(text) {
			fmt.Fprintf(e.out, "\n%s did not fit here.\n", plural(len(items)-n, "more finding"))
			break
		}
	}
	return nil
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
	longest, run := 0, 0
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
