package output

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/linkvet/linkvet/cmd/linkvet/internal/config"
	"github.com/linkvet/linkvet/internal/paths"
	"github.com/linkvet/linkvet/internal/signature"
	"github.com/linkvet/linkvet/report"
)

// protectFiles applies one rule to each path that the run may write: where the
// checkout chose the file, only one that linkvet wrote in that role is replaced.
func protectFiles(c *config.Config, console *Console) error {
	var errs []error
	if c.Command == config.Fix {
		c.Output = nil
	}
	for _, name := range c.Output {
		if err := checkOutput(c, name); err != nil {
			errs = append(errs, fmt.Errorf("--output: %w", err))
		} else if head, _ := headOf(name); c.IsGiven("columns") && hasHeader(head, c.CSVColumns()) {
			c.ExcludeFile(name) // Nothing else tells such a report from a table of the user's.
		}
	}
	if c.UpdateBaseline && (c.Command == config.Check || c.Command == config.Merge) {
		errs = append(errs, checkRole(c, "baseline", c.Baseline, signature.Baseline))
	}
	if c.Cache != "" && (c.Command == config.Check || c.Command == config.Fix) {
		// The run can do without a cache, so this costs only time.
		if err := checkRole(c, "cache", c.Cache, signature.Cache); err != nil {
			console.Warn("the cache is not used: " + err.Error())
			c.Cache = ""
		}
	}
	return errors.Join(errs...)
}

func checkOutput(c *config.Config, name string) error {
	for _, stored := range []string{c.Baseline, c.Cache, c.RepoMap} {
		if stored != "" && paths.Real(stored) == paths.Real(name) {
			return fmt.Errorf("%s is also the baseline or the cache, or the map of repositories", name)
		}
	}
	head, _ := headOf(name)
	if err := report.CheckReplaceable(bytes.NewReader(head)); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return checkRole(c, "output", name, signature.Report, signature.Links)
}

// checkRole refuses a path that the config file gave, or that a symbolic link
// redirects, if a file is there and has none of the roles.
func checkRole(c *config.Config, flag, name string, roles ...signature.Role) error {
	if err := c.Project.CheckLinks(name); err != nil {
		return err
	}
	head, exists := headOf(name)
	switch {
	case !exists || slices.Contains(roles, signature.Of(head)) || isPlaceholder(c, name, roles[0]):
		return nil
	case !c.IsGiven(flag):
		return fmt.Errorf("%s is not a %s that linkvet wrote, so a config file cannot replace it: delete it, or name it with --%s", name, roles[0], flag)
	case c.Project.Redirects(name):
		return fmt.Errorf("%s leads by a symbolic link to a file that is not a %s; name its target instead", name, roles[0])
	}
	return nil
}

// isPlaceholder reports whether a file is an empty one that was made to become a baseline or a cache.
// An empty file can also matter as it is, as __init__.py does, so its name or a flag must show the purpose.
func isPlaceholder(c *config.Config, name string, role signature.Role) bool {
	if info, err := os.Lstat(name); err != nil || !info.Mode().IsRegular() || info.Size() > 0 || role == signature.Report {
		return false
	}
	base := strings.ToLower(filepath.Base(name))
	return strings.HasPrefix(filepath.Ext(base), ".json") || strings.Contains(base, "linkvet") || strings.Contains(base, string(role)) ||
		role == signature.Baseline && c.IsGiven("update-baseline")
}

// headOf returns the first bytes of a file, or none if it is not a regular file or cannot be read.
func headOf(name string) (head []byte, exists bool) {
	info, err := os.Stat(name)
	if err != nil || !info.Mode().IsRegular() {
		return nil, err == nil
	}
	if file, err := os.Open(name); err == nil {
		defer file.Close()
		head, _ = io.ReadAll(io.LimitReader(file, signature.HeadBytes))
	}
	return head, true
}

// IsOwn reports whether linkvet wrote a file.
func IsOwn(name string) bool {
	head, _ := headOf(name)
	return signature.Of(head) != signature.None
}

func hasHeader(head []byte, columns []report.Column) bool {
	line, _, _ := strings.Cut(string(head), "\n")
	return slices.EqualFunc(strings.Split(line, ","), columns, func(cell string, column report.Column) bool { return cell == string(column) })
}
