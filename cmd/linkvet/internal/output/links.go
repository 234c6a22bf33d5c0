package output

import (
	"errors"
	"fmt"
	"iter"

	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/report"
)

// List writes links to every output as they come. It stops early only when nothing takes them any more.
// After an input has failed, the files get the links that were found; if it found none, they are left alone.
func (o *Outputs) List(links iter.Seq2[extract.Link, error]) error {
	first, err := report.NewLinkWriter(&o.stdout, o.stdout.format, o.config.CSVColumns()...)
	if err != nil {
		return err
	}
	lists := []*report.LinkWriter{first}
	for _, f := range o.files {
		list, err := report.NewLinkWriter(f, f.format, o.config.CSVColumns()...)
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
