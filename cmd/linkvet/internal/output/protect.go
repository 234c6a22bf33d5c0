package output

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/linkvet/linkvet/cmd/linkvet/internal/config"
	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/internal/paths"
	"github.com/linkvet/linkvet/internal/stored"
	"github.com/linkvet/linkvet/report"
)

// protectFiles refuses the paths that the run cannot write, or could only at a loss.
func (o *Outputs) protectFiles() error {
	c := o.config
	var errs []error
	refuse := func(flag string, err error) {
		if err != nil {
			errs = append(errs, fmt.Errorf("--%s: %w", flag, err))
		}
	}
	for _, f := range o.files {
		refuse("output", checkOutput(c, f.name))
	}
	usesBaseline := c.Command == config.Check || c.Command == config.Merge
	if usesBaseline && c.UpdateBaseline {
		refuse("baseline", cmp.Or(checkRole(c, "baseline", c.Baseline, stored.BaselineRole),
			stored.CheckWritable(c.Baseline)))
	}
	if c.Cache != "" && c.Baseline != "" && paths.Real(c.Cache) == paths.Real(c.Baseline) {
		refuse("cache", fmt.Errorf("%s is also the baseline", c.Cache))
	}
	return errors.Join(errs...)
}

// CacheFile returns the cache to use, or "". One that the checkout aims at
// another file is dropped with a warning, since a run can do without.
func (o *Outputs) CacheFile() string {
	if o.config.Cache == "" {
		return ""
	}
	if err := checkRole(o.config, "cache", o.config.Cache, stored.CacheRole); err != nil {
		o.console.Warn("the cache is not used: " + err.Error())
		return ""
	}
	return o.config.Cache
}

// EarlierReports returns the outputs that hold a CSV with the very columns that were
// asked for. Nothing else tells such a report from a table of the user's, so it is no input.
func (o *Outputs) EarlierReports() (names []string) {
	if !o.config.IsGiven("columns") {
		return nil
	}
	for _, f := range o.files {
		if head, _ := headOf(f.name); hasHeader(head, o.config.CSVColumns(false)) {
			names = append(names, f.name)
		}
	}
	return names
}

// ProtectInputs fails if an output would replace one of the inputs, under whatever name.
func (o *Outputs) ProtectInputs(inputs []string) error {
	for _, f := range o.files {
		output, err := os.Stat(f.name)
		if err != nil || output.Size() == 0 {
			continue
		}
		// A folder may hold the last report, which is then passed over.
		isOutput := func(name string) bool { return isSameFile(name, output) }
		isLastReport := IsOwn(f.name) && !slices.ContainsFunc(o.config.Inputs, isOutput)
		if !isLastReport && slices.ContainsFunc(inputs, isOutput) {
			return fmt.Errorf("--output: %s is one of the inputs, and would be lost: choose another name", f.name)
		}
	}
	return nil
}

func isSameFile(input string, file fs.FileInfo) bool {
	info, err := os.Stat(input)
	if input == "-" {
		info, err = os.Stdin.Stat()
	}
	return err == nil && os.SameFile(info, file)
}

func checkOutput(c *config.Config, name string) error {
	for _, other := range []string{c.Baseline, c.Cache, c.RepoMap} {
		if other != "" && paths.Real(other) == paths.Real(name) {
			return fmt.Errorf("%s is also the baseline or the cache, or the map of repositories", name)
		}
	}
	head, _ := headOf(name)
	if err := stored.CheckReplaceable(head); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	if err := checkRole(c, "output", name, stored.ReportRole); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil { //nolint:gosec // The umask narrows it.
		return err
	}
	return stored.CheckWritable(name)
}

// checkRole refuses a path that the config file gave, or that a symbolic link
// redirects, if a file is there and has another role.
func checkRole(c *config.Config, flag, name string, role stored.Role) error {
	if err := c.Project.CheckLinks(name); err != nil {
		return err
	}
	head, exists := headOf(name)
	switch {
	case !exists || stored.RoleOf(head, extract.ReadTable) == role || isPlaceholder(c, name, role):
		return nil
	case !c.IsGiven(flag):
		return fmt.Errorf("%s is not a %s that linkvet wrote, so a config file cannot replace it: "+
			"delete it, or name it with --%s", name, role, flag)
	case c.Project.Redirects(name):
		return fmt.Errorf("%s leads by a symbolic link to a file that is not a %s; name its target instead", name, role)
	}
	return nil
}

// isPlaceholder reports whether a file is an empty one that was made to become a baseline or a cache.
// An empty file can also matter as it is, as __init__.py does, so its name or a flag must show the purpose.
func isPlaceholder(c *config.Config, name string, role stored.Role) bool {
	info, err := os.Lstat(name)
	isEmptyFile := err == nil && info.Mode().IsRegular() && info.Size() == 0
	if !isEmptyFile || role == stored.ReportRole {
		return false
	}
	base := strings.ToLower(filepath.Base(name))
	isNamedForRole := strings.HasPrefix(filepath.Ext(base), ".json") || strings.Contains(base, "linkvet") ||
		strings.Contains(base, string(role))
	isUpdated := role == stored.BaselineRole && c.IsGiven("update-baseline")
	return isNamedForRole || isUpdated
}

// headOf returns the first bytes of a file, or none if it is not a regular file or cannot be read.
func headOf(name string) (head []byte, exists bool) {
	info, err := os.Stat(name)
	if err != nil || !info.Mode().IsRegular() {
		return nil, err == nil
	}
	if file, err := os.Open(name); err == nil {
		defer file.Close()
		head, _ = io.ReadAll(io.LimitReader(file, stored.HeadBytes))
	}
	return head, true
}

// IsOwn reports whether linkvet wrote a file.
func IsOwn(name string) bool {
	head, _ := headOf(name)
	return stored.RoleOf(head, extract.ReadTable) != stored.NoRole
}

func hasHeader(head []byte, columns []report.Column) bool {
	line, _, _ := strings.Cut(string(head), "\n")
	return slices.EqualFunc(strings.Split(line, ","), columns,
		func(cell string, column report.Column) bool { return cell == string(column) })
}
