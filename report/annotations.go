package report

import (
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

// newAnnotationEncoder writes workflow commands. sanitize.Line has already removed line breaks.
func newAnnotationEncoder(w *Writer) encoder {
	work := newWorklist(w, w.report.annotationOf)
	return encoder{work.add, work.writeAnnotations}
}

func (w *worklist) writeAnnotations() error {
	warnings := 0
	err := w.drain(func(annotation string, fails bool) {
		if !fails {
			warnings++
		}
		if warnings <= maxWarnings {
			w.out.WriteString(annotation)
		}
	})
	for _, problem := range w.report.problems() {
		fmt.Fprintf(w.out, "::error title=linkvet::%s\n", escapeMessage.Replace(problem))
	}
	for _, note := range w.citations.Notes() {
		fmt.Fprintf(w.out, "::notice title=linkvet::%s\n", escapeMessage.Replace(note))
	}
	fmt.Fprintln(w.out, w.summary(nil))
	return err
}

func (r *Report) annotationOf(i *item) string {
	level := "warning"
	if i.fails {
		level = "error"
	}
	file := escapeProperty.Replace(sanitize.Line(r.fromRoot(i.File)))
	properties := fmt.Sprintf("file=%s,line=%d,col=%d", file, i.Line, i.Column)
	if !strings.Contains(i.Text, "\n") {
		properties += fmt.Sprintf(",endColumn=%d", i.Column+utf8.RuneCountInString(i.Text))
	}
	message := fmt.Sprintf("%.*s", maxMessageRunes, i.message()+textIf(i.links > 1, "; "+i.rest(sanitize.Line)))
	return fmt.Sprintf("::%s %s,title=linkvet%%3A %s::%s\n", level, properties, i.Status, escapeMessage.Replace(message))
}
