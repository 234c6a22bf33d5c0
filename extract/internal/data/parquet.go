package data

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go"

	"github.com/linkvet/linkvet/internal/document"
	"github.com/linkvet/linkvet/internal/textio"
)

// ReadParquet reads a record from each row, and only the columns that it needs.
// A value's line is its record's number, and its column counts characters
// through the record's text fields.
func ReadParquet(content *io.SectionReader, opts *Options) error {
	p := &parquetReader{content: content}
	p.recorder = newRecorder(opts, func(int) textio.Position { return textio.Position{Line: p.number, Column: p.column} })
	err := p.read()
	switch {
	case err == nil, errors.Is(err, errLZO):
	case errors.Is(err, errEncrypted):
		err = errEncrypted
	case errors.Is(err, textio.ErrTooLarge):
		err = fmt.Errorf("record %d: %w", p.number, err)
	case errors.Is(err, errLargePage):
		err = fmt.Errorf("record %d: %w", p.number+1, err)
	default:
		err = fmt.Errorf("malformed Parquet: %w", err)
	}
	return p.finish(err)
}

var (
	errEncrypted = errors.New("encrypted Parquet is not supported: save a copy without encryption")
	errLZO       = errors.New("LZO compression in Parquet is not supported: save a copy with another codec")
)

// noKeys tells a file whose footer alone is not encrypted from a damaged one, by the library's request for a key.
type noKeys struct{}

func (noKeys) FooterKey([]byte) ([]byte, error)           { return nil, errEncrypted }
func (noKeys) ColumnKey([]string, []byte) ([]byte, error) { return nil, errEncrypted }

// A parquetReader puts records together from their columns, and hands the values to a recorder as JSON would have them.
type parquetReader struct {
	*recorder
	content *io.SectionReader
	columns []*parquetColumn
	// column is that of the next value's start.
	column int
}

// A parquetNode is an object or a value in the schema, or a list of them.
type parquetNode struct {
	name     string
	children []*parquetNode
	// first is the value's column, or the first in the object.
	first *parquetColumn
	// outerLevel is the repetition level of what holds it. A value with a higher one starts another element.
	outerLevel int
	isList     bool
}

func (p *parquetReader) read() (err error) {
	defer func() {
		// The library panics on some damaged files, which must not end the run.
		if !p.isYielding {
			if cause := recover(); cause != nil {
				err = fmt.Errorf("%v", cause)
			}
		}
	}()
	if mark, _ := io.ReadAll(io.NewSectionReader(p.content, 0, document.MarkBytes)); string(mark) == "PARE" {
		return errEncrypted
	}
	file, err := parquet.OpenFile(p.content, p.content.Size(),
		parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true), parquet.WithDecryption(noKeys{}))
	if err != nil {
		return err
	}
	nodes := p.nodesIn(file.Root(), "")
	var rows int64
	for i, group := range file.RowGroups() {
		if err := p.readGroup(file, i, nodes); err != nil {
			return err
		}
		rows += group.NumRows()
	}
	if rows < file.NumRows() { // Some writers leave the file's own count at 0.
		return fmt.Errorf("its footer counts %d rows, and lists only %d", file.NumRows(), rows)
	}
	return nil
}

// nodesIn returns those members of a group that have text, or say something about it.
func (p *parquetReader) nodesIn(group *parquet.Column, prefix string) (nodes []*parquetNode) {
	for _, member := range group.Columns() {
		n := &parquetNode{name: prefix + member.Name(), outerLevel: group.MaxRepetitionLevel()}
		for len(member.Columns()) == 1 && isListWrapper(member, member.Columns()[0]) {
			member = member.Columns()[0]
		}
		n.isList = member.MaxRepetitionLevel() > n.outerLevel
		firstColumn := len(p.columns)
		if member.Leaf() {
			c := newParquetColumn(member, p.fieldNamed([]byte(n.name)))
			hasText := c.field.isText && c.isString
			if hasText || len(c.field.roles) > 0 || c.field.isIdentifier {
				p.columns = append(p.columns, c)
			}
		}
		n.children = p.nodesIn(member, n.name+".")
		if len(p.columns) > firstColumn {
			n.first = p.columns[firstColumn]
			nodes = append(nodes, n)
		}
	}
	return nodes
}

// isListWrapper knows the two levels that Parquet puts between a list and its
// elements, as in comments.list.element.body, under the names that writers give them.
func isListWrapper(group, child *parquet.Column) bool {
	isMiddle := func(c *parquet.Column) bool {
		return c.Repeated() && c.Depth() > 1 && slices.Contains([]string{"list", "bag", "array"}, c.Name())
	}
	isElement := isMiddle(group) && slices.Contains([]string{"element", "item", "array", "array_element"}, child.Name())
	return isMiddle(child) || isElement
}

func (p *parquetReader) readGroup(file *parquet.File, index int, nodes []*parquetNode) error {
	for _, c := range p.columns {
		if err := c.open(p.content, file, index); err != nil {
			return err
		}
		defer c.values.Close()
	}
	count := file.RowGroups()[index].NumRows()
	for row := int64(0); row < count && len(nodes) > 0; row++ {
		p.startRecord()
		p.column = 1
		if err := cmp.Or(p.takeAll(nodes), p.endRecord()); err != nil {
			return err
		}
	}
	for _, c := range p.columns {
		if c.fill() == nil {
			return fmt.Errorf("column %s has more rows than the %d that the footer counts", c.field.name, count)
		}
	}
	return nil
}

// takeAll reads the members of an object. Even a list that is empty has a null in each of its columns.
func (p *parquetReader) takeAll(nodes []*parquetNode) error {
	for _, n := range nodes {
		for hasMore := true; hasMore; hasMore = n.isList && n.first.repeatsWithin(n.outerLevel) {
			if err := p.takeOne(n); err != nil {
				return err
			}
		}
	}
	return nil
}

func (p *parquetReader) takeOne(n *parquetNode) error {
	if n.children != nil {
		p.openObject([]byte(n.name), n.isList)
		defer p.closeObject()
		return p.takeAll(n.children)
	}
	c := n.first
	text, err := c.next()
	switch {
	case err != nil:
	case !c.isString:
		p.describe(c.field, text)
	default:
		p.take(c.field, value{source: text})
		if c.field.isText {
			p.column += utf8.RuneCount(text)
		}
	}
	return err
}
