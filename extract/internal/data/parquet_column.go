package data

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strconv"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/linkvet/linkvet/extract/internal/input"
)

// A parquetColumn reads the values of one leaf of the schema, a row at a time.
type parquetColumn struct {
	name     []byte
	field    *field
	index    int
	list     *parquet.Column // the outermost repeated group that holds it, or nil
	isString bool
	logical  format.LogicalTypeValue

	pages  parquet.Pages
	page   parquet.Page
	reader parquet.ValueReader
	batch  [128]parquet.Value
	unread []parquet.Value

	// text holds the row's values end to end, each up to an offset in ends.
	// firsts has the index in ends at which each element of the list starts.
	text         []byte
	ends, firsts []int
}

// leavesOf lists the columns below a group, named as the same fields would be in JSON.
func leavesOf(group *parquet.Column, field []byte, list *parquet.Column) (leaves []*parquetColumn) {
	for _, child := range group.Columns() {
		name, outermost := field, list
		if list == nil && child.Repeated() {
			outermost = child
		}
		if !isListWrapper(group, child) {
			name = slices.Clone(field)
			if len(name) > 0 {
				name = append(name, '.')
			}
			name = append(name, child.Name()...)
		}
		if !child.Leaf() {
			leaves = append(leaves, leavesOf(child, name, outermost)...)
			continue
		}
		leaf := &parquetColumn{name: name, index: child.Index(), list: outermost}
		if logical := child.Type().LogicalType(); logical != nil {
			leaf.logical = logical.Value
		}
		leaf.isString = child.Type().Kind() == parquet.ByteArray
		leaves = append(leaves, leaf)
	}
	return leaves
}

// isListWrapper knows the two levels that Parquet puts between a list and its
// elements, as in comments.list.element.body, under the names that writers give them.
func isListWrapper(group, child *parquet.Column) bool {
	isMiddle := func(c *parquet.Column) bool {
		return c.Repeated() && c.Depth() > 1 && slices.Contains([]string{"list", "bag", "array"}, c.Name())
	}
	isElement := isMiddle(group) && slices.Contains([]string{"element", "item", "array", "array_element"}, child.Name())
	return len(group.Columns()) == 1 && (isMiddle(child) || isElement)
}

// describes reports whether the column says something about the text in others.
func (c *parquetColumn) describes() bool { return len(c.field.roles) > 0 || c.field.isIdentifier }

func (c *parquetColumn) open(content *io.SectionReader, file *parquet.File, group int) error {
	chunk := &file.Metadata().RowGroups[group].Columns[c.index].MetaData
	if chunk.Codec == format.LZO {
		return errLZO
	}
	if err := checkPageSizes(content, chunk); err != nil {
		return err
	}
	c.pages = file.RowGroups()[group].ColumnChunks()[c.index].Pages()
	return nil
}

func (c *parquetColumn) close() {
	parquet.Release(c.page)
	c.page = nil
	c.reader = nil
	c.unread = nil
	c.pages.Close()
}

// nextRow reads the values up to the next one that starts a row.
func (c *parquetColumn) nextRow() error {
	c.text = c.text[:0]
	c.ends = c.ends[:0]
	c.firsts = c.firsts[:0]
	for {
		err := c.fill()
		startsRow := err == nil && c.unread[0].RepetitionLevel() == 0
		switch hasStarted := len(c.firsts) > 0; {
		case hasStarted && (startsRow || errors.Is(err, io.EOF)):
			return nil
		case err != nil:
			return fmt.Errorf("column %s: %w", c.name, err)
		case len(c.text)+strconv.IntSize/8*(len(c.ends)+len(c.firsts)) > input.MaxPieceBytes:
			return fmt.Errorf("its field %s is %w", c.name, input.ErrTooLarge)
		case !hasStarted || c.unread[0].RepetitionLevel() == 1:
			c.firsts = append(c.firsts, len(c.ends))
		}
		c.text = c.appendText(c.text, c.unread[0])
		c.ends = append(c.ends, len(c.text))
		c.unread = c.unread[1:]
	}
}

// fill makes sure that there is an unread value.
func (c *parquetColumn) fill() error {
	for len(c.unread) == 0 {
		if c.reader == nil {
			parquet.Release(c.page)
			var err error
			if c.page, err = c.pages.ReadPage(); err != nil {
				c.page = nil
				return err
			}
			c.reader = c.page.Values()
		}
		n, err := c.reader.ReadValues(c.batch[:])
		c.unread = c.batch[:n]
		isEmpty := err == nil && n == 0
		if errors.Is(err, io.EOF) || isEmpty {
			c.reader = nil
		} else if err != nil {
			return err
		}
	}
	return nil
}

// appendText spells a value as a JSON dump would.
func (c *parquetColumn) appendText(text []byte, v parquet.Value) []byte {
	const julianDayOf1970 = 2_440_588
	_, isDate := c.logical.(*format.DateType)
	_, isUUID := c.logical.(*format.UUIDType)
	switch {
	case v.IsNull():
		return text
	case isDate:
		return time.Unix(0, 0).UTC().AddDate(0, 0, int(v.Int32())).AppendFormat(text, time.DateOnly)
	case isUUID:
		id := v.ByteArray()
		return fmt.Appendf(text, "%x-%x-%x-%x-%x", id[:4], id[4:6], id[6:8], id[8:10], id[10:])
	case v.Kind() == parquet.Int96: // Spark's timestamps: nanoseconds, then a day.
		parts := v.Int96()
		day := time.Unix(0, int64(parts[1])<<32|int64(parts[0])).UTC().AddDate(0, 0, int(parts[2])-julianDayOf1970)
		return day.AppendFormat(text, time.RFC3339Nano)
	case v.Kind() == parquet.Double: // pandas turns a column of ids with a gap into one.
		return strconv.AppendFloat(text, v.Double(), 'f', -1, 64)
	case v.Kind() == parquet.ByteArray:
		return append(text, v.ByteArray()...)
	}
	return append(text, v.String()...)
}

// elements returns how many elements the row's list has, which is 1 outside a list.
func (c *parquetColumn) elements() int { return len(c.firsts) }

func (c *parquetColumn) valuesOf(element int) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		last := len(c.ends)
		if element+1 < len(c.firsts) {
			last = c.firsts[element+1]
		}
		for i := c.firsts[element]; i < last; i++ {
			start := 0
			if i > 0 {
				start = c.ends[i-1]
			}
			if !yield(c.text[start:c.ends[i]]) {
				return
			}
		}
	}
}

// maxPageBytes leaves room for DuckDB, whose pages reach 100 MB.
const maxPageBytes = 256 << 20

var errLargePage = fmt.Errorf("a page of the Parquet file is over the limit of %d MiB", maxPageBytes>>20)

// checkPageSizes looks at the pages' headers before the library does, which allocates whatever they claim.
func checkPageSizes(content *io.SectionReader, chunk *format.ColumnMetaData) error {
	start := chunk.DataPageOffset
	if chunk.DictionaryPageOffset != 0 {
		start = chunk.DictionaryPageOffset
	}
	pages := io.NewSectionReader(content, start, chunk.TotalCompressedSize)
	buffered := bufio.NewReader(pages)
	headers := thrift.NewDecoder(new(thrift.CompactProtocol).NewReader(buffered))
	for {
		if _, err := buffered.Peek(1); err != nil {
			return nil //nolint:nilerr // That is the end, or else the library meets the same error.
		}
		var header format.PageHeader
		if err := headers.Decode(&header); err != nil {
			return err
		}
		if header.CompressedPageSize < 0 || max(header.CompressedPageSize, header.UncompressedPageSize) > maxPageBytes {
			return errLargePage
		}
		if _, err := pages.Seek(int64(header.CompressedPageSize)-int64(buffered.Buffered()), io.SeekCurrent); err != nil {
			return err
		}
		buffered.Reset(pages)
	}
}
