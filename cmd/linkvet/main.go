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
//	linkvet diff OLD NEW
//
// The exit status is 0 if nothing matches --fail-on, 1 if something does, and 2
// if the run cannot be trusted. Run linkvet --help for the flags.
package main

import (
	"os"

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
