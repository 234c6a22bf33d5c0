package extract

// A SkipReason says why a file that a folder or a glob holds was not read.
type SkipReason string

// The reasons for not reading a file.
const (
	// SkipData is for data that a folder does not yield unasked, as JSON or a compressed
	// copy of a file that is read, or that cannot be read at all, as a ZIP archive or a spreadsheet.
	SkipData SkipReason = "data"
	// SkipBinary is for a file that is not what its name says.
	SkipBinary SkipReason = "binary"
	// SkipNoText is for a data file whose records have none of [Options.TextFields].
	SkipNoText SkipReason = "no-text-field"
	// SkipOwnOutput is for a report, a list of links, a baseline or a cache that linkvet wrote.
	SkipOwnOutput SkipReason = "own-output"
	// SkipSymlink is for a symbolic link that leads nowhere or out of the root.
	SkipSymlink SkipReason = "symlink"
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
