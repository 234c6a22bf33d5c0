package main

import (
	"context"
	"crypto/sha256"
	"fmt"
	"hash"
	"iter"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/cmd/linkvet/internal/config"
	"github.com/linkvet/linkvet/cmd/linkvet/internal/output"
	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/internal/address"
	"github.com/linkvet/linkvet/internal/git"
	"github.com/linkvet/linkvet/internal/sanitize"
	"github.com/linkvet/linkvet/report"
)

// An inputReader finds the links that --since and --shard leave, and keeps account of the files.
type inputReader struct {
	in      *invocation
	options extract.Options
	changed *sinceFilter // nil without --since
	// digest sums up the links of all shards, and is nil without --shard.
	digest hash.Hash
	// onFile, if set, is told of each input before it is read.
	onFile func(name string)

	mu     sync.Mutex
	opened []string
	// unread holds the files that were passed over, which may be after they were opened.
	unread     map[string]extract.SkipReason
	hasRecords bool
}

func newInputReader(ctx context.Context, in *invocation) (r *inputReader, err error) {
	r = &inputReader{in: in, unread: map[string]extract.SkipReason{}}
	if r.options, err = in.config.ExtractOptions(); err != nil {
		return nil, err
	}
	r.options.Stdin = in.stdin
	r.options.Warn = in.console.Warn
	r.options.Note = in.console.Say
	r.options.OnFind = r.noteFound
	r.options.OnFile = r.noteOpened
	r.options.OnSkip = r.noteSkipped
	r.options.Repeats = in.config.Command == config.Fix // A rendered copy is to be repaired with its source.
	// Only a check searches for a reference's repository: extract asks nothing, and fix repairs no reference.
	r.options.NoClues = in.config.Command == config.Extract || in.config.Command == config.Fix
	for _, name := range in.outputs.EarlierReports() {
		r.options.ExcludePaths = append(r.options.ExcludePaths, in.config.Project.GlobOf(name))
	}
	if in.config.Since != "" {
		changed, err := git.ChangesSince(ctx, in.config.Since)
		if err != nil {
			return nil, fmt.Errorf("--since: %w", err)
		}
		r.changed = newSinceFilter(changed, r.options)
	}
	if in.config.Shard != (check.Shard{}) {
		r.digest = sha256.New()
		fmt.Fprintln(r.digest, in.config.Rules())
	}
	return r, nil
}

func (r *inputReader) links(ctx context.Context, names []string) iter.Seq2[extract.Link, error] {
	return func(yield func(extract.Link, error) bool) {
		for link, err := range extract.Files(ctx, names, r.options) {
			isWanted := err != nil || r.isWanted(ctx, &link)
			if isWanted && !yield(link, err) {
				return
			}
		}
	}
}

func (r *inputReader) isWanted(ctx context.Context, link *extract.Link) bool {
	// A deleted file breaks the links to it on lines that nobody touched.
	if r.changed != nil && !r.in.config.IsCheckedOnDisk(link) && !r.changed.isNew(ctx, link) {
		return false
	}
	// Shards may have their checkouts in different places, and a page may differ from one request to the next.
	if r.digest != nil && !address.IsHTTP(link.File) {
		fmt.Fprintln(r.digest, path.Base(link.File), link.Line, link.Column, sanitize.Mask(link.URL))
	}
	return r.in.config.Shard.Contains(*link)
}

// fingerprint is the same for the shards of one run, once each has read all its inputs.
func (r *inputReader) fingerprint() string {
	if r.digest == nil {
		return ""
	}
	return fmt.Sprintf("%.8x", r.digest.Sum(nil))
}

func (r *inputReader) noteFound(names []string) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.hasRecords = slices.ContainsFunc(names, func(name string) bool {
		if name == "-" {
			return r.options.Format.HasRecords()
		}
		// Last week's report must not change this week's columns.
		return extract.FormatOf(name).HasRecords() && !output.IsOwn(name)
	})
	// A dump that is passed over is the user's no less.
	protected := slices.Clone(names)
	for name, reason := range r.unread {
		if reason != extract.SkipIgnored {
			protected = append(protected, name)
		}
	}
	return r.in.outputs.ProtectInputs(protected)
}

// columns are those of the CSV, once the inputs have been found.
func (r *inputReader) columns() []report.Column {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.in.config.CSVColumns(r.hasRecords)
}

func (r *inputReader) noteOpened(name string) {
	r.in.console.CountFile()
	r.mu.Lock()
	defer r.mu.Unlock()
	r.opened = append(r.opened, name)
	if r.onFile != nil {
		r.onFile(name)
	}
}

func (r *inputReader) noteSkipped(name string, reason extract.SkipReason) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.unread[name] = reason
	isObvious := reason == extract.SkipCode || reason == extract.SkipMedia || reason == extract.SkipOwnOutput
	if r.in.config.Verbose && !isObvious {
		r.in.console.Say(fmt.Sprintf("passed over %s: %s", name, reason))
	}
}

// An inputAccount says what became of the inputs.
type inputAccount struct {
	anyOpened  bool
	read       []string
	passedOver report.PassedOver
}

func (r *inputReader) account() inputAccount {
	r.mu.Lock()
	defer r.mu.Unlock()
	read := slices.DeleteFunc(slices.Clone(r.opened), func(name string) bool { return r.unread[name] != "" })
	return inputAccount{len(r.opened) > 0, read, countPassedOver(r.unread, r.in.config.Verbose)}
}

// tellPassedOver is for the commands that have no summary to count files in.
func (r *inputReader) tellPassedOver() {
	if passedOver := r.account().passedOver; passedOver.Files > 0 {
		advice := "; name a file, or use --include, to have it read"
		if strings.Contains(passedOver.Causes, string(extract.SkipData)) {
			advice += " (unpack an archive first)"
		}
		r.in.console.Say(passedOver.String() + advice)
	}
}
