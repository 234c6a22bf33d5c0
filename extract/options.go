package extract

import (
	"context"
	"fmt"
	"io"
)

// Options configure [Files] and [Read]. The zero value is ready to use.
//
// A glob with no slash matches a file or folder name at any depth. One with a
// slash matches a path from the working folder, or an absolute path. A glob
// that matches a folder matches everything in it.
type Options struct {
	// Format is the format of standard input and of the reader given to Read.
	// The default is to go by the name's extension, and plain text without one.
	Format Format
	// Repos supply the repository that bare references mean. The first rule
	// whose glob matches a file wins, or else the last rule without a glob.
	Repos []RepoRule
	// RepoMap gives single files their repository, as OWNER/NAME, and wins over
	// Repos. Its keys are clean, slash-separated paths, from the working folder
	// or absolute. See [ReadRepoMap].
	RepoMap map[string]string
	// Include lists globs of files to take from folders besides prose and records.
	Include []string
	// ExcludePaths lists globs of files to leave out of folders and globs.
	ExcludePaths []string

	// ForceExclude leaves out the files that are named, too, if ExcludePaths match them.
	ForceExclude bool

	// Tracked leaves the files that git does not track out of folders.
	Tracked bool
	// Root is the folder that a leading "/" means in local links.
	// The default is the file's git root, or else the input folder.
	Root string
	// Site makes a built site that is named the default root of its files.
	Site bool
	// Describe fills each link's Label and Context, which costs time and memory.
	Describe bool
	// NoClues leaves out [Link.Clues], which only a check has a use for.
	NoClues bool
	// Flawed also yields the Markdown links that lack an address, as local links with a [Flaw].
	Flawed bool

	// TextFields name the only fields of a record to read, and "*" names all. The default is
	// all but the addresses that an exporter made and the links that repeat another field's.
	// Records are the lines of JSON Lines, the elements of a JSON array, a JSON
	// object, and the rows of CSV, TSV and Parquet. "a.b" goes into objects, and
	// through arrays. It is an error to name a field, here or below, that no
	// record of any input has.
	TextFields []string
	// RepoFields name the field with the record's repository: OWNER/NAME, or an
	// address within it on github.com or api.github.com. It wins over RepoMap and Repos.
	// Here and below, the first field that a record has counts.
	RepoFields []string

	// IDFields and DateFields name the fields that fill [Link.Record] and [Link.Date].
	IDFields, DateFields []string
	// Repeats also yields the links that repeat those of another field, as rendered HTML does its source's.
	Repeats bool
	// KeepFields name the fields that fill [Link.Kept].
	KeepFields []string

	// Stdin is what the input "-" reads. The default is os.Stdin.
	Stdin io.Reader
	// OpenPage fetches an http(s) input. If it is nil, such an input is an error.
	OpenPage func(ctx context.Context, address string) (Page, error)

	// OnFind, if set, is told of all the inputs before any is read. Its error ends the reading.
	OnFind func(names []string) error

	// OnFile, if set, is called with each input's name before it is read.
	OnFile func(name string)

	// OnSkip, if set, is called with every file of a folder or a glob that is not read,
	// also if that shows only after OnFile. A folder that is left out whole has a final slash.
	// It is not told of what ExcludePaths leaves out. It may be called from several goroutines.
	OnSkip func(name string, reason SkipReason)
	// Note, if set, is told at the end which links of the files have been left out.
	Note func(message string)
	// Warn, if set, is told of files that were passed over, in whole or in part.
	// It may be called from several goroutines.
	Warn func(message string)
}

func (o *Options) warnf(format string, args ...any) {
	if o.Warn != nil {
		o.Warn(fmt.Sprintf(format, args...))
	}
}

// A Page is a fetched document whose links are to be listed.
type Page struct {
	URL    string // after redirects; relative links resolve against it
	Format Format
	Body   []byte
}

// unreadWarning is about a file that the user may have expected to be read.
const unreadWarning = "%s was passed over: %s"

// skip tells the caller of a file that is not read.
func (o *Options) skip(name string, reason SkipReason) {
	if o.OnSkip != nil {
		o.OnSkip(name, reason)
	}
}
