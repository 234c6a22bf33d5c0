// Package data finds the links in data files: JSON, JSON Lines, CSV, TSV and
// Parquet, which hold records, and Jupyter notebooks.
//
// Records are streamed. A format cuts its input into values, and gives each to a recorder
// under its field's name. The recorder scans every text, and holds the hits until the
// objects around it have ended, as their id, repository and date may come after the text.
// Unless the user has named the text fields, it then leaves out the exporter's metadata
// (metadata.go) and the links that repeat another field's (repeats.go).
package data

import (
	"errors"
	"time"

	"github.com/linkvet/linkvet/extract/internal/input"
	"github.com/linkvet/linkvet/extract/internal/scan"
)

// Options say how to read one input.
type Options struct {
	// Fields are shared by all inputs of a run.
	Fields *Fields
	// Describe asks for each link's label.
	Describe bool
	// Repeats asks for the links that repeat those of another field, too.
	Repeats bool
	// Yield takes each link in order, and reports whether to go on.
	Yield func(*Link) bool
	// Warn is told of records that could not be read as they were meant.
	Warn func(message string)
}

var (
	// ErrStopped means that Yield wanted no more links.
	ErrStopped = errors.New("stopped")
	// ErrNoText means that the input has records, but nothing to scan in them.
	ErrNoText = errors.New("its records have none of the text fields")
)

// A Link is a hit, with its place in the input and what its record says about it.
type Link struct {
	Hit scan.Hit
	input.Position
	// Text is the link as the input spells it.
	Text string
	// Field names the value that the hit is in, and Value is that, decoded.
	Field string
	Value scan.Text
	About
}

// About is what a record says about one of its values.
type About struct {
	Record string // the id, or else the record's number
	// Repo comes from a field that the user has named, and OwnRepo from one that was recognised.
	Repo, OwnRepo string
	Date          time.Time
	Kept          map[string]string
}
