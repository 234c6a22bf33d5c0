package extract

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/linkvet/linkvet/extract/internal/data"
	"github.com/linkvet/linkvet/extract/internal/input"
	"github.com/linkvet/linkvet/extract/internal/origin"
	"github.com/linkvet/linkvet/internal/document"
	"github.com/linkvet/linkvet/internal/textio"
)

// recordOptions has the data package's links turned into the emitter's.
func (e *emitter) recordOptions() *data.Options {
	var headers valueHeaders
	return &data.Options{
		Fields:   e.fields,
		Describe: e.opts.Describe,
		Repeats:  e.opts.Repeats,
		Warn:     func(message string) { e.opts.warnf("%s: %s", e.Name, message) },
		Yield: func(found *data.Link) bool {
			header := origin.Header{Repo: found.OwnRepo}
			found.Hit.Repo = cmp.Or(found.Hit.Repo, found.Repo)
			if found.Hit.IsBareReference() && e.repo == "" && header.Repo == "" {
				header = headers.of(found.Value)
			}
			link, _ := e.link(found.Value, found.Hit, header) // In records, every hit has a row.
			link.Line = found.Line
			link.Column = found.Column
			link.Text = found.Text
			if e.format != FormatParquet {
				link.Start = found.Offset
				link.End = found.Offset + int64(len(found.Text))
			}
			link.Record = found.Record
			link.RecordRepo = cmp.Or(found.Repo, found.OwnRepo)
			link.Field = found.Field
			link.Date = found.Date
			link.Kept = found.Kept
			link.InDump = e.fields.AreNamed() || found.OwnRepo != ""
			return e.yield(link)
		},
	}
}

// valueHeaders reads the header of a value, which may be a whole scraped page, once for all its links.
type valueHeaders struct {
	start  *byte
	header origin.Header
}

func (h *valueHeaders) of(value []byte) origin.Header {
	if h.start != &value[0] {
		h.start = &value[0]
		h.header = origin.Of(value)
	}
	return h.header
}

// allowNoText passes over a file that has none of the text fields. Whether that
// is an error depends on the other inputs, one of which may have them.
func (in source) allowNoText(opts *Options, err error) error {
	if !errors.Is(err, data.ErrNoText) {
		return err
	}
	why := ""
	if in.Named {
		why = err.Error()
	}
	opts.skip(in.Name, SkipNoText, why)
	return nil
}

// readParquet needs to seek, as a Parquet file's index is at its end.
func (e *emitter) readParquet(r io.Reader) error {
	e.format = FormatParquet
	e.syntax = syntaxes[FormatParquet]
	content, err := seekable(r)
	if err != nil {
		return err
	}
	mark := make([]byte, document.MarkBytes)
	if n, _ := content.ReadAt(mark, 0); !document.IsParquet(mark[:n]) {
		return e.refuse(e.opts, "it is not a Parquet file, though it may be a Git LFS pointer to one")
	}
	return e.allowNoText(e.opts, data.ReadParquet(content, e.recordOptions()))
}

// rewound returns a source from its start again. If it cannot seek, that is the text which was read from it.
func rewound(source io.Reader, text *input.Reader) io.Reader {
	if file, ok := source.(io.Seeker); ok {
		if _, err := file.Seek(0, io.SeekStart); err == nil {
			return source
		}
	}
	return text
}

// seekable returns a plain file as it is, and reads anything else into memory.
func seekable(r io.Reader) (*io.SectionReader, error) {
	buffered := bufio.NewReader(r)
	stream, err := textio.Decompress(buffered)
	if err != nil {
		return nil, err
	}
	if file, ok := r.(*os.File); ok && stream == buffered {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			return io.NewSectionReader(file, 0, info.Size()), nil
		}
	}
	content, err := textio.ReadAtMost(stream, input.MaxPieceBytes)
	if errors.Is(err, ErrTooLarge) {
		err = fmt.Errorf("piped or compressed Parquet is held in memory, and this is %w: save it as a plain file",
			ErrTooLarge)
	}
	return io.NewSectionReader(bytes.NewReader(content), 0, int64(len(content))), err
}
