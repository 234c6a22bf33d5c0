package output

import (
	"errors"
	"fmt"
	"io"
	"iter"

	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/report"
)

// List writes links to every output as they come. It stops early only when nothing takes them any more.
// After an input has failed, the files get the links that were found; if it found none, they are left alone.
func (o *Outputs) List(links iter.Seq2[extract.Link, error]) error {
	first, err := o.newList(&o.stdout, o.stdout.format)
	if err != nil {
		return err
	}
	lists := []*report.LinkWriter{first}
	for _, f := range o.files {
		list, err := o.newList(f, f.format)
		if err != nil {
			return fmt.Errorf("writing %s: %w", f.name, err)
		}
		lists = append(lists, list)
	}

	var errs []error
	foundAny := false
	for link, err := range links {
		if err != nil {
			errs = append(errs, err)
			continue
		}
		foundAny = true
		for _, list := range lists {
			if err := list.Write(link); err != nil {
				return err
			}
		}
		if o.stdout.err != nil && len(o.files) == 0 {
			break
		}
	}
	if foundAny || len(errs) == 0 {
		for i, f := range o.files {
			errs = append(errs, lists[1+i].Close(), f.saveDraft())
		}
	}
	return errors.Join(append(errs, first.Close(), o.stdout.failure())...)
}

func (o *Outputs) newList(w io.Writer, format report.Format) (*report.LinkWriter, error) {
	if format == report.CSV {
		return report.NewLinkTable(w, o.config.CSVColumns())
	}
	return report.NewLinkWriter(w, format)
}
