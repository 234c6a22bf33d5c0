package data

import (
	"bufio"
	"fmt"
	"io"
	"strconv"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/linkvet/linkvet/internal/textio"
)

// A parquetColumn reads the values of one leaf of the schema. The library's reader of rows would hold
// all that a row claims to have.
type parquetColumn struct {
	field    *field
	index    int
	isString bool
	logical  format.LogicalTypeValue

	values parquet.ColumnChunkValueReader
	batch  [128]parquet.Value
	unread []parquet.Value
	err    error // why no more can be read from this row group
	// rowBytes is the size of the current row's values so far.
	rowBytes int
}

func newParquetColumn(leaf *parquet.Column, f *field) *parquetColumn {
	c := &parquetColumn{field: f, index: leaf.Index(), isString: leaf.Type().Kind() == parquet.ByteArray}
	if logical := leaf.Type().LogicalType(); logical != nil {
		c.logical = logical.Value
	}
	return c
}

func (c *parquetColumn) open(content *io.SectionReader, file *parquet.File, group int) error {
	chunk := &file.Metadata().RowGroups[group].Columns[c.index].MetaData
	if chunk.Codec == format.LZO {
		return errLZO
	}
	c.values = parquet.NewColumnChunkValueReader(file.RowGroups()[group].ColumnChunks()[c.index])
	c.err = nil
	return checkPageSizes(content, chunk)
}

// fill makes sure that there is an unread value.
func (c *parquetColumn) fill() error {
	if len(c.unread) == 0 && c.err == nil {
		var n int
		n, c.err = c.values.ReadValues(c.batch[:])
		c.unread = c.batch[:n]
	}
	return c.err
}

// repeatsWithin reports whether the next value goes on with a list that lies within a repetition level.
func (c *parquetColumn) repeatsWithin(level int) bool {
	return c.fill() == nil && c.unread[0].RepetitionLevel() > level
}

// next returns a value's text, which is valid until the column is read again.
func (c *parquetColumn) next() ([]byte, error) {
	const valueOverhead = 16 // A row may claim billions of nulls.
	if err := c.fill(); err != nil {
		return nil, fmt.Errorf("column %s: %w", c.field.name, err)
	}
	if c.unread[0].RepetitionLevel() == 0 {
		c.rowBytes = 0
	}
	text := c.textOf(c.unread[0])
	c.unread = c.unread[1:]
	if c.rowBytes += len(text) + valueOverhead; c.rowBytes > textio.MaxPieceBytes {
		return nil, fmt.Errorf("its field %s is %w", c.field.name, textio.ErrTooLarge)
	}
	return text, nil
}

// textOf spells a value as a JSON dump would.
func (c *parquetColumn) textOf(v parquet.Value) []byte {
	const julianDayOf1970 = 2_440_588
	_, isDate := c.logical.(*format.DateType)
	_, isUUID := c.logical.(*format.UUIDType)
	switch {
	case v.IsNull():
		return nil
	case isDate:
		return time.Unix(0, 0).UTC().AddDate(0, 0, int(v.Int32())).AppendFormat(nil, time.DateOnly)
	case isUUID:
		id := v.ByteArray()
		return fmt.Appendf(nil, "%x-%x-%x-%x-%x", id[:4], id[4:6], id[6:8], id[8:10], id[10:])
	case v.Kind() == parquet.Int96: // Spark's timestamps: nanoseconds, then a day.
		parts := v.Int96()
		day := time.Unix(0, int64(parts[1])<<32|int64(parts[0])).UTC().AddDate(0, 0, int(parts[2])-julianDayOf1970)
		return day.AppendFormat(nil, time.RFC3339Nano)
	case v.Kind() == parquet.Double: // pandas turns a column of ids with a gap into one.
		return strconv.AppendFloat(nil, v.Double(), 'f', -1, 64)
	case c.isString:
		return v.ByteArray()
	}
	return []byte(v.String())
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
