// Package git runs git in a checkout that may have come from a stranger, so
// that it starts none of the programs which the checkout's settings name.
package git

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"strings"
)

// maxLineBytes is more than any line that names a file. Only a file's content is longer.
const maxLineBytes = 64 << 10

// A Command is one call of git. Any value from outside must follow "--" or "--end-of-options".
type Command struct {
	// Dir is the folder to run in.
	Dir   string
	Args  []string
	Stdin string
	// MayFetch lets a partial clone download what it lacks.
	MayFetch bool
}

// Output runs git in a folder, and returns its output without the last line end.
func Output(ctx context.Context, dir string, args ...string) (string, error) {
	var out bytes.Buffer
	err := Command{Dir: dir, Args: args}.Run(ctx, func(r io.Reader) error {
		_, err := out.ReadFrom(r)
		return err
	})
	return strings.TrimRight(out.String(), "\n\x00"), err
}

// EachLine runs the command, and passes on the start of each line that it prints.
func (c Command) EachLine(ctx context.Context, use func(line string)) error {
	return c.Run(ctx, func(r io.Reader) error {
		lines := bufio.NewReaderSize(r, maxLineBytes)
		for atStart := true; ; {
			part, hasMore, err := lines.ReadLine()
			if errors.Is(err, io.EOF) {
				return nil
			} else if err != nil {
				return err
			}
			if atStart {
				use(string(part))
			}
			atStart = !hasMore
		}
	})
}

// Run runs the command. read has to take all that it prints.
func (c Command) Run(ctx context.Context, read func(io.Reader) error) error {
	command := c.prepare(ctx)
	var stderr bytes.Buffer
	command.Stdin = strings.NewReader(c.Stdin)
	command.Stderr = &stderr
	stdout, err := command.StdoutPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		return err
	}
	err = errors.Join(read(stdout), command.Wait())
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case err != nil && stderr.Len() > 0:
		return fmt.Errorf("git: %s", bytes.TrimSpace(stderr.Bytes()))
	}
	return err
}

func (c Command) prepare(ctx context.Context) *exec.Cmd {
	command := exec.CommandContext(ctx, "git", c.Args...) //nolint:gosec // See Command.
	command.Dir = c.Dir
	command.Env = c.environment(ctx)
	return command
}

// unquote returns the path that git has printed, in quotes or without.
func unquote(name string) string {
	if unquoted, err := strconv.Unquote(name); err == nil && name[0] == '"' {
		return unquoted
	}
	return name
}

// isShallow reports whether the clone lacks its older history.
func isShallow(ctx context.Context, dir string) bool {
	answer, _ := Output(ctx, dir, "rev-parse", "--is-shallow-repository")
	return answer == "true"
}
