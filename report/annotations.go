package report

import (
	"bufio"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/linkvet/linkvet/internal/printable"
)

const (
	// maxWarnings is as many as GitHub shows for one step. It shows no more
	// errors either, but those all belong in the log.
	maxWarnings = 10
	// maxMessageRunes stays under the 4,096 at which the runner cuts a message.
	maxMessageRunes = 4000
)

var (
	escapeMessage  = strings.NewReplacer("%", "%25")
	escapeProperty = strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
)

// writeAnnotations writes workflow commands. Printable has already removed line breaks.
func writeAnnotations(out *bufio.Writer, r *Report) error {
	warnings := 0
	for _, f := range r.notable() {
		level := "error"
		if !r.Fails(f) {
			warnings++
			if f.Known || warnings > maxWarnings {
				break
			}
			level = "warning"
		}
		row := rowOf(f)
		message := []rune(row.message())
		fmt.Fprintf(out, "::%s file=%s,line=%d,col=%d", level,
			escapeProperty.Replace(printable.Line(r.fromRoot(row.File))), row.Line, row.Column)
		if !strings.Contains(row.Text, "\n") {
			fmt.Fprintf(out, ",endColumn=%d", row.Column+utf8.RuneCountInString(row.Text))
		}
		fmt.Fprintf(out, ",title=linkvet%%3A %s::%s\n", row.Status,
			escapeMessage.Replace(string(message[:min(len(message), maxMessageRunes)])))
	}
	for _, problem := range r.problems() {
		fmt.Fprintf(out, "::error title=linkvet::%s\n", escapeMessage.Replace(problem))
	}
	fmt.Fprintln(out, r.summary(r.totals(), nil))
	return nil
}
