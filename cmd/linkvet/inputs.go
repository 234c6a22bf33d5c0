package main

import (
	"context"
	"fmt"
	"iter"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/linkvet/linkvet/cmd/linkvet/internal/changes"
	"github.com/linkvet/linkvet/cmd/linkvet/internal/output"
	"github.com/linkvet/linkvet/extract"
)

// An inputReader finds the links that --since and --shard leave, and keeps account of the files.
type inputReader struct {
	in      *invocation
	options extract.Options
	changed *changes.Set // nil without --since
	// onFile, if set, is told of each input before it is read.
	onFile func(name string)

	mu     sync.Mutex
	opened []string
	// unread holds the inputs that were opened, but proved to be binary or linkvet's own.
	unread     map[string]bool
	passedOver int
}

func newInputReader(ctx context.Context, in *invocation) (r *inputReader, err error) {
	r = &inputReader{in: in, unread: map[string]bool{}}
	if r.options, err = in.config.ExtractOptions(); err != nil {
		return nil, err
	}
	r.options.Stdin, r.options.Warn = in.stdin, in.console.Warn
	r.options.OnFile, r.options.OnPassedOver, r.options.OnSkip = r.noteOpened, r.noteUnread, r.noteSkipped
	if in.config.Since != "" {
		if r.changed, err = changes.Since(ctx, in.config.Since); err != nil {
			return nil, fmt.Errorf("--since: %w", err)
		}
	}
	return r, nil
}

func (r *inputReader) links(ctx context.Context, names []string) iter.Seq2[extract.Link, error] {
	return func(yield func(extract.Link, error) bool) {
		for link, err := range extract.Files(ctx, names, r.options) {
			if err == nil {
				r.in.outputs.NoteInput(link.File)
			}
			if (err != nil || r.isWanted(&link)) && !yield(link, err) {
				return
			}
		}
	}
}

func (r *inputReader) isWanted(link *extract.Link) bool {
	// A deleted file breaks the links to it on lines that nobody touched.
	touched := r.changed == nil || r.in.config.IsCheckedOnDisk(link) ||
		r.changed.Touches(link.File, link.Line, link.Line+strings.Count(link.Text, "\n"))
	return touched && r.in.config.Shard.Contains(*link)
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

func (r *inputReader) noteUnread(name string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.unread[name] = true
}

// noteSkipped counts data files. linkvet's own are left out, or each run would change the next one's summary.
func (r *inputReader) noteSkipped(name string, reason extract.SkipReason) {
	isData := reason == extract.SkipBinary || reason == extract.SkipNoText || reason == extract.SkipData && (path.Ext(name) != ".json" || !output.IsOwn(name))
	r.mu.Lock()
	defer r.mu.Unlock()
	if isData {
		r.passedOver++
	}
}

// An inputAccount says what became of the inputs.
type inputAccount struct {
	anyOpened  bool
	read       []string
	passedOver int
}

func (r *inputReader) account() inputAccount {
	r.mu.Lock()
	defer r.mu.Unlock()
	read := slices.DeleteFunc(slices.Clone(r.opened), func(name string) bool { return r.unread[name] })
	return inputAccount{len(r.opened) > 0, read, r.passedOver}
}

// tellPassedOver is for the commands that have no summary to count data files in.
func (r *inputReader) tellPassedOver() {
	if n := r.account().passedOver; n > 0 {
		r.in.console.Say(fmt.Sprintf("data files passed over: %d; name a file, or use --include, to have it read", n))
	}
}
