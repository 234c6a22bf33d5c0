package check

// A Remap checks the addresses under a prefix in a folder, or under another prefix.
type Remap struct {
	Prefix string
	// Target is an http(s) prefix, or else a folder, which is then known to be served at Prefix.
	Target string
}

// Self names the repository that the working tree is a checkout of, so that
// links to its files are checked on disk.
type Self struct {
	Repo string // OWNER/NAME
	// Branch is the one that the tree stands for. The default is main, master and HEAD.
	Branch string
}
