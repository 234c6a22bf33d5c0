package extract

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/linkvet/linkvet/extract/internal/ghname"
	"github.com/linkvet/linkvet/extract/internal/input"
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
	// Include lists globs of files to take from folders besides the default formats.
	Include []string
	// ExcludePaths lists globs of files to leave out of folders and globs.
	ExcludePaths []string
	// Root is the folder that a leading "/" means in local links.
	// The default is the file's git root, or else the input folder.
	Root string
	// Describe fills each link's Label and Context, which costs time and memory.
	Describe bool

	// Stdin is what the input "-" reads. The default is os.Stdin.
	Stdin io.Reader
	// OpenPage fetches an http(s) input. If it is nil, such an input is an error.
	OpenPage func(ctx context.Context, address string) (Page, error)

	// OnFile, if set, is called with each input's name before it is read.
	OnFile func(name string)
	// OnPassedOver, if set, is called with the name of an input that proves to be
	// binary or linkvet's own output. It may be called from several goroutines.
	OnPassedOver func(name string)
	// Warn, if set, is told of files that were passed over, in whole or in part.
	// It may be called from several goroutines.
	Warn func(message string)
}

// finding returns the options that say which files to read.
func (o *Options) finding() *input.Options {
	return &input.Options{
		IsDefault: isDefaultInput, Include: o.Include, Exclude: o.ExcludePaths, Root: o.Root,
		OnEscape: func(name string) { o.warnf("%s was passed over: it is a symbolic link that leaves the root", name) },
	}
}

func (o *Options) sourceOf(file input.File) source {
	if file.Name == input.Stdin {
		return source{File: file, format: cmp.Or(o.Format, FormatText)}
	}
	return source{File: file, format: FormatOf(file.Name)}
}

func (o *Options) warnf(format, name string) {
	if o.Warn != nil {
		o.Warn(fmt.Sprintf(format, name))
	}
}

func (o *Options) passOver(name string) {
	if o.OnPassedOver != nil {
		o.OnPassedOver(name)
	}
}

// repoFor returns the repository that bare references in the file mean, if any.
func (o *Options) repoFor(name string) string {
	fallback := ""
	for _, rule := range o.Repos {
		if rule.Glob == "" {
			fallback = rule.Repo
		} else if input.MatchGlob(rule.Glob, name) {
			return rule.Repo
		}
	}
	return fallback
}

// A Page is a fetched document whose links are to be listed.
type Page struct {
	URL    string // after redirects; relative links resolve against it
	Format Format
	Body   []byte
}

// A RepoRule names the repository that bare references mean.
type RepoRule struct {
	Glob string // the files that the rule covers; empty for all
	Repo string // OWNER/NAME
}

// UnmarshalText parses "OWNER/NAME" or "GLOB=OWNER/NAME".
func (r *RepoRule) UnmarshalText(text []byte) error {
	glob, repo := "", string(text)
	if at := strings.LastIndexByte(repo, '='); at >= 0 {
		glob, repo = repo[:at], repo[at+1:]
	}
	if !ghname.IsOwnerAndRepo(repo) {
		return fmt.Errorf("%q is not of the form [GLOB=]OWNER/NAME", text)
	}
	if !doublestar.ValidatePattern(glob) {
		return fmt.Errorf("%q is not a valid glob", glob)
	}
	*r = RepoRule{Glob: glob, Repo: repo}
	return nil
}
