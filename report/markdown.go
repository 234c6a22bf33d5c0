package report

import (
	"bufio"
	"fmt"
	"strings"

	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/internal/printable"
	marks "github.com/linkvet/linkvet/internal/signature"
)

// signature opens the formats that could otherwise be taken for an input.
const signature = marks.Comment + "\n"

func writeMarkdown(out *bufio.Writer, r *Report) error {
	const roomForLastLine = 100
	written := 0
	fits := func(text string) bool {
		written += len(text)
		if r.MaxBytes > 0 && written+roomForLastLine > r.MaxBytes {
			return false
		}
		out.WriteString(text)
		return true
	}

	fits(signature + "## Links\n\n" + r.summary(r.totals(), func(status verdict.Status, text string) string {
		if status.NeedsAttention() {
			return "**" + text + "**"
		}
		return text
	}) + "\n")
	for _, problem := range r.Problems {
		fits("\n> **This run cannot be trusted:** " + code(problem) + "\n")
	}

	notable, section := r.notable(), ""
	for i, f := range notable {
		var item strings.Builder
		heading := "Worth a look"
		if r.Fails(f) {
			heading = "Failing"
		} else if f.Known {
			heading = "Known from the baseline"
		}
		if heading != section {
			section = heading
			item.WriteString("\n### " + heading + "\n\n")
		}
		row := rowOf(f)
		fmt.Fprintf(&item, "- **%s** %s at %s\n", row.Status, code(row.Text), code(row.position()))
		if evidence := row.evidence(); evidence != "" {
			fmt.Fprintf(&item, "  - %s\n", code(evidence))
		}
		if row.Suggestion != "" {
			fmt.Fprintf(&item, "  - use %s\n", code(row.Suggestion))
		}
		if !fits(item.String()) {
			fmt.Fprintf(out, "\n%s did not fit here.\n", plural(len(notable)-i, "more finding"))
			break
		}
	}
	return nil
}

// code returns a code span: the one place where GitHub makes no mention, link or markup of text.
func code(text string) string {
	text = printable.Line(text)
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
