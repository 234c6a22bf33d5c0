package report

import (
	"bufio"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/linkvet/linkvet/internal/sanitize"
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

// An annotationEncoder writes workflow commands. Printable has already removed line breaks.
type annotationEncoder struct{ digest }

func newAnnotationEncoder(out *bufio.Writer, r *Report) (encoder, error) {
	return &annotationEncoder{newDigest(out, r)}, nil
}

func (e *annotationEncoder) finish(notes []string) error {
	warnings := 0
	for _, i := range e.work.sorted() {
		level := "error"
		if !i.fails {
			warnings++
			level = "warning"
		}
		if warnings > maxWarnings {
			break
		}
		message := []rune(i.message() + textIf(i.links > 1, "; "+i.rest(sanitize.Line)))
		fmt.Fprintf(e.out, "::%s file=%s,line=%d,col=%d", level,
			escapeProperty.Replace(sanitize.Line(e.report.fromRoot(i.File))), i.Line, i.Column)
		if !strings.Contains(i.Text, "\n") {
			fmt.Fprintf(e.out, ",endColumn=%d", i.Column+utf8.RuneCountInString(i.Text))
		}
		fmt.Fprintf(e.out, ",title=linkvet%%3A %s::%s\n", i.Status,
			escapeMessage.Replace(string(message[:min(len(message), maxMessageRunes)])))
	}
	for _, problem := range e.report.problems() {
		fmt.Fprintf(e.out, "::error title=linkvet::%s\n", escapeMessage.Replace(problem))
	}
	for _, note := range notes {
		fmt.Fprintf(e.out, "::notice title=linkvet::%s\n", escapeMessage.Replace(note))
	}
	_, err := fmt.Fprintln(e.out, e.line(nil))
	return err
}
