package output

import (
	"errors"
	"fmt"
	"iter"
	"sync"

	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/report"
)

// List writes links to every output as they come. It stops early only when nothing takes them any more.
// After an input has failed, the files get the links that were found; if it found none, they are left alone.
// columns is called once the inputs have been found.
func (o *Outputs) List(links iter.Seq2[extract.Link, error], columns func() []report.Column) error {
	open := sync.OnceValues(func() ([]*report.LinkWriter, error) { return o.openLists(columns()) })

	var errs []error
	foundAny := false
	for link, err := range links {
		if err != nil {
			errs = append(errs, err)
			continue
		}
		foundAny = true
		lists, err := open()
		if err != nil {
			return err
		}
		for _, list := range lists {
			if err := list.Write(link); err != nil {
				return err
			}
		}
		if o.stdout.err != nil && len(o.files) == 0 {
			break
		}
	}
	lists, err := open()
	if err != nil {
		return err
	}
	if foundAny || len(errs) == 0 {
		for i, f := range o.files {
			errs = append(errs, lists[1+i].Close(), f.commit())
		}
	}
	return errors.Join(append(errs, lists[0].Close(), o.stdout.failure())...)
}

// openLists returns the list for standard output first.
func (o *Outputs) openLists(columns []report.Column) ([]*report.LinkWriter, error) {
	first, err := report.NewLinkWriter(&o.stdout, o.stdout.format, columns...)
	if err != nil {
		return nil, err
	}
	lists := []*report.LinkWriter{first}
	for _, f := range o.files {
		list, err := report.NewLinkWriter(f, f.format, columns...)
		if err != nil {
			return nil, fmt.Errorf("writing %s: %w", f.name, err)
		}
		lists = append(lists, list)
	}
	return lists, nil
}
