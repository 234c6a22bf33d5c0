package extract

import (
	"github.com/linkvet/linkvet/extract/internal/input"
)

// A SkipReason says why a file that a folder or a glob holds was not read. Its value is what a report calls such files.
type SkipReason = input.SkipReason

// The reasons for not reading a file.
const (
	SkipIgnored   = input.SkipIgnored // or, with [Options.Tracked], not tracked
	SkipData      = input.SkipData    // such as a ZIP archive, a spreadsheet or XML
	SkipNoText    = input.SkipNoText  // records that have none of [Options.TextFields]
	SkipBinary    = input.SkipBinary
	SkipSymlink   = input.SkipSymlink // one that leads nowhere, out of the root or to a folder
	SkipCopy      = input.SkipCopy    // a compressed copy of a file that is read, or a nested worktree
	SkipFixture   = input.SkipFixture // a test's file that is no document
	SkipSettings  = input.SkipSettings
	SkipCode      = input.SkipCode
	SkipMedia     = input.SkipMedia
	SkipOwnOutput = input.SkipOwnOutput // a report, a list of links, a baseline or a cache
)

// skip tells the caller of a file that is not read. why is empty if that is not worth a warning.
func (o *Options) skip(name string, reason SkipReason, why string) {
	if why != "" {
		o.warnf("%s was passed over: %s", name, why)
	}
	if o.OnSkip != nil {
		o.OnSkip(name, reason)
	}
}
