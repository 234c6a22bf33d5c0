package data

import (
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go"

	"github.com/linkvet/linkvet/extract/internal/input"
	"github.com/linkvet/linkvet/extract/internal/scan"
	"github.com/linkvet/linkvet/internal/document"
)

// ReadParquet reads a record from each row, and only the columns that it needs.
// A link's line is its record's number, and its column counts characters
// through the record's text fields.
func ReadParquet(content *io.SectionReader, opts *Options) error {
	return record(opts, func(r *recorder) error {
		rows := parquetRows{recorder: r}
		rows.current.locate = rows.locate
		rows.current.isOneLine = true
		switch err := rows.read(content); {
		case err == nil, errors.Is(err, errLZO):
			return err
		case errors.Is(err, errEncrypted):
			return errEncrypted
		case errors.Is(err, input.ErrTooLarge), errors.Is(err, errLargePage):
			return fmt.Errorf("record %d: %w", r.number+1, err)
		default:
			return fmt.Errorf("malformed Parquet: %w", err)
		}
	})
}

var (
	errEncrypted = errors.New("encrypted Parquet is not supported: save a copy without encryption")
	errLZO       = errors.New("LZO compression in Parquet is not supported: save a copy with another codec")
)

// noKeys tells a file whose footer alone is not encrypted from a damaged one, by the library's request for a key.
type noKeys struct{}

func (noKeys) FooterKey([]byte) ([]byte, error)           { return nil, errEncrypted }
func (noKeys) ColumnKey([]string, []byte) ([]byte, error) { return nil, errEncrypted }

// parquetRows hands the rows of a Parquet file to a recorder.
type parquetRows struct {
	*recorder
	columns []*parquetColumn

	current value // reused from value to value
	// column is that of the current value's start.
	column int
}

func (p *parquetRows) read(content *io.SectionReader) (err error) {
	defer func() {
		// The library panics on some damaged files, which must not end the run.
		if cause := recover(); cause != nil && !p.isYielding {
			err = fmt.Errorf("%v", cause)
		} else if cause != nil {
			panic(cause)
		}
	}()
	if mark, _ := io.ReadAll(io.NewSectionReader(content, 0, document.MarkBytes)); string(mark) == "PARE" {
		return errEncrypted
	}
	file, err := parquet.OpenFile(content, content.Size(),
		parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true), parquet.WithDecryption(noKeys{}))
	if err != nil {
		return err
	}
	for _, c := range leavesOf(file.Root(), nil, nil) {
		c.field = p.visit(c.name)
		hasText := c.field.isText && c.isString
		if hasText || c.describes() {
			p.columns = append(p.columns, c)
		}
	}
	for i := 0; i < len(file.RowGroups()) && len(p.columns) > 0 && err == nil && !p.stopped; i++ {
		err = p.readGroup(content, file, i)
	}
	if err != nil {
		return err
	}
	return checkRowCount(file)
}

// checkRowCount finds a footer that has lost a row group. Some writers leave the file's own count at 0.
func checkRowCount(file *parquet.File) error {
	var inGroups int64
	for _, group := range file.RowGroups() {
		inGroups += group.NumRows()
	}
	if inGroups < file.NumRows() {
		return fmt.Errorf("its footer counts %d rows, and lists only %d", file.NumRows(), inGroups)
	}
	return nil
}

func (p *parquetRows) readGroup(content *io.SectionReader, file *parquet.File, index int) error {
	for _, c := range p.columns {
		if err := c.open(content, file, index); err != nil {
			return err
		}
		defer c.close()
	}
	count := file.RowGroups()[index].NumRows()
	for range count {
		for _, c := range p.columns {
			if err := c.nextRow(); err != nil {
				return err
			}
		}
		p.row()
		if p.stopped {
			return nil
		}
	}
	for _, c := range p.columns {
		if c.fill() == nil {
			return fmt.Errorf("column %s has more rows than the %d that the footer counts", c.name, count)
		}
	}
	return nil
}

func (p *parquetRows) row() {
	p.startRecord()
	p.column = 1
	for _, c := range p.columns {
		for element := range c.elements() {
			if c.list == nil {
				p.takeAll(c, element)
			} else if c.field.isText && c.isString {
				p.takeElement(c, element)
			}
		}
	}
	p.endRecord()
}

// takeElement reads a column's part of one element of a list, with what the element's other columns say about it.
func (p *parquetRows) takeElement(c *parquetColumn, element int) {
	p.openScope(true)
	for _, other := range p.columns {
		if other.list == c.list && other.describes() && element < other.elements() {
			for text := range other.valuesOf(element) {
				p.describe(other.field, text)
			}
		}
	}
	p.takeAll(c, element)
	p.closeScope(c.name)
}

func (p *parquetRows) takeAll(c *parquetColumn, element int) {
	for text := range c.valuesOf(element) {
		if !c.isString {
			p.describe(c.field, text)
			continue
		}
		p.current.set(text, scan.Between(0, len(text)), nil)
		p.take(c.field, &p.current)
		if c.field.isText {
			p.column += utf8.RuneCount(text)
		}
	}
}

func (p *parquetRows) locate(int) input.Position {
	return input.Position{Line: p.number, Column: p.column}
}
