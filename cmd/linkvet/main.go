// Linkvet finds the links in a body of text and reports which are broken,
// archived or moved. It understands GitHub: commits, paths, lines, issues,
// comments, renames and archives.
//
// Usage:
//
//	linkvet [check] [flags] INPUT...
//	linkvet extract INPUT...
//	linkvet fix [--write | --to DIR] [--pin] INPUT...
//	linkvet merge REPORT.json...
//	linkvet diff OLD... NEW
//
// The exit status is 0 if nothing matches --fail-on, 1 if something does, and 2
// if the run cannot be trusted. Run linkvet --help for the flags.
package main

import (
	"os"
	"runtime/debug"

	"github.com/cli/go-gh/v2/pkg/auth"
)

func main() {
	tuneCollector()
	os.Exit(int(run(watchSignals(), os.Args[1:], system{
		stdin:  os.Stdin,
		stdout: os.Stdout,
		stderr: os.Stderr,
		token: func() string {
			token, _ := auth.TokenForHost("github.com")
			return token
		},
	})))
}

// ballast is never touched, so it takes no memory, but the collector counts it as heap. A run that streams its
// findings keeps so little that it would otherwise collect every few files, which costs an eighth of its time.
var ballast []byte //nolint:unused // Being held is its use.

// tuneCollector also leaves less room for garbage than Go's default does, to keep the peak of a large run down.
func tuneCollector() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(60)
		ballast = make([]byte, 32<<20)
	}
}
