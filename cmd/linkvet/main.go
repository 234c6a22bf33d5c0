// Linkvet finds the links in a body of text and reports which are broken,
// archived or moved. It understands GitHub: commits, paths, lines, issues,
// comments, renames and archives.
//
// Usage:
//
//	linkvet [check] [flags] INPUT...
//	linkvet extract INPUT...
//	linkvet fix [--write] INPUT...
//	linkvet merge REPORT.json...
//
// The exit status is 0 if nothing has a status in --fail-on, 1 if something
// has, and 2 if the run cannot be trusted. Run linkvet --help for the flags.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/cli/go-gh/v2/pkg/auth"
)

func main() {
	tuneCollector()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// The first signal asks for a report of what is known; a second one kills.
	context.AfterFunc(ctx, stop)
	os.Exit(int(run(ctx, os.Args[1:], system{
		stdin:  os.Stdin,
		stdout: os.Stdout,
		stderr: os.Stderr,
		token: func() string {
			token, _ := auth.TokenForHost("github.com")
			return token
		},
	})))
}
