// Package data finds the links in data files: JSON, JSON Lines, CSV, TSV and
// Parquet, which hold records, and Jupyter notebooks.
//
// Records are streamed. A format cuts its input into values, and gives each to a recorder
// under its field's name. The recorder scans every text, and holds the hits until the
// record has ended, as its id, repository and date (facts.go) may come after the text.
// Unless the user has named the text fields, it then leaves out the exporter's metadata
// (metadata.go) and the links that repeat another field's (repeats.go).
package data

import (
	"errors"
	"time"

	"github.com/linkvet/linkvet/extract/internal/scan"
	"github.com/linkvet/linkvet/internal/textio"
)

// Options say how to read one input.
type Options struct {
	// Fields are shared by all inputs of a run.
	Fields *Fields
	// Describe asks for each link's label.
	Describe bool
	// Repeats asks for the links that repeat those of another field, too.
	Repeats bool
	// Yield takes each value that has links, in order. Its error ends the reading.
	Yield func(*Passage) error
	// Warn is told of records that could not be read as they were meant.
	Warn func(message string)
}

// ErrNoText means that the input has records, but nothing to scan in them.
var ErrNoText = errors.New("its records have none of the text fields")

// A Passage is a text that has been scanned, with what is known of it: a record's value, or a part of a document.
type Passage struct {
	Text scan.Text
	Hits []scan.Hit // in order
	// Source is Text as the input spells it, from Start on.
	Source scan.Cursor
	Start  textio.Position
	// IsCut means that the input may have ended within the text.
	IsCut bool

	Field  string
	Record string // the id, or else the record's number
	// Repo comes from a field that the user has named, and OwnRepo from one that was recognised.
	Repo, OwnRepo string
	// IsFromOtherForge means that group/project#4 in the text is not on GitHub.
	IsFromOtherForge bool
	Date             time.Time
	Kept             map[string]string
}
