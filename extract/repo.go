package extract

import (
	"errors"
	"fmt"
	"io"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/linkvet/linkvet/extract/internal/data"
	"github.com/linkvet/linkvet/extract/internal/input"
	"github.com/linkvet/linkvet/internal/ghlink"
)

// A RepoRule names the repository that bare references mean.
type RepoRule struct {
	Glob string // the files that the rule covers; empty for all
	Repo string // OWNER/NAME
}

// UnmarshalText parses "OWNER/NAME" or "GLOB=OWNER/NAME".
func (r *RepoRule) UnmarshalText(text []byte) error {
	glob, repo := "", string(text)
	if at := strings.LastIndexByte(repo, '='); at >= 0 {
		glob = repo[:at]
		repo = repo[at+1:]
	}
	if !ghlink.IsOwnerAndRepo(repo) {
		return fmt.Errorf("%q is not of the form [GLOB=]OWNER/NAME", text)
	}
	if !doublestar.ValidatePattern(glob) {
		return fmt.Errorf("%q is not a valid glob", glob)
	}
	*r = RepoRule{Glob: glob, Repo: repo}
	return nil
}

// ReadRepoMap reads a CSV of files and their repositories, for [Options.RepoMap].
//
// If a header names the columns "file" and "repo", there may be others too.
// Otherwise they are the first two. A repository is OWNER/NAME or an address
// within one, and a row that leaves it empty is passed over.
func ReadRepoMap(r io.Reader) (map[string]string, error) {
	var rows []mapRow
	err := ReadTable(r, func(line int, cells []string) error {
		rows = append(rows, mapRow{line, slices.Clone(cells)})
		return nil
	})
	if err != nil {
		return nil, err
	}
	repos := map[string]string{}
	columns, rows := cutMapHeader(rows)
	for _, row := range rows {
		if err := columns.add(repos, row.cells); err != nil {
			return nil, fmt.Errorf("line %d: %w", row.line, err)
		}
	}
	return repos, nil
}

type mapRow struct {
	line  int
	cells []string
}

// mapColumns say where in a repository map's rows the two values are.
type mapColumns struct{ file, repo int }

// cutMapHeader returns the columns, and the rows below the header if there is one. A title may stand above it.
func cutMapHeader(rows []mapRow) (mapColumns, []mapRow) {
	for i, row := range rows[:min(len(rows), data.MaxTitleRows)] {
		index := func(names ...string) int {
			return slices.IndexFunc(row.cells, func(cell string) bool {
				return slices.Contains(names, strings.ToLower(strings.TrimSpace(cell)))
			})
		}
		named := mapColumns{file: index("file"), repo: index("repo", "repository")}
		if named.file >= 0 && named.repo >= 0 {
			return named, rows[i+1:]
		}
	}
	return mapColumns{file: 0, repo: 1}, rows
}

func (c *mapColumns) add(repos map[string]string, row []string) error {
	if strings.TrimSpace(strings.Join(row, "")) == "" {
		return nil
	}
	if len(row) <= max(c.file, c.repo) {
		return errors.New(`a row needs a file and a repository, as in "notes/1.txt,golang/go"`)
	}
	file := path.Clean(strings.ReplaceAll(strings.TrimSpace(row[c.file]), `\`, "/"))
	value := strings.TrimSpace(row[c.repo])
	repo := ghlink.RepoIn(value)
	switch earlier := repos[file]; {
	case value == "":
	case repo == "":
		return fmt.Errorf(`%q is not a repository: write OWNER/NAME, under the header "file,repo"`, value)
	case earlier != "" && !strings.EqualFold(earlier, repo):
		return fmt.Errorf("%s is given both %s and %s", file, earlier, repo)
	default:
		repos[file] = repo
	}
	return nil
}

// repoFor returns the repository that bare references in the file mean, if any.
func (o *Options) repoFor(name string) string {
	if repo := o.mappedRepo(name); repo != "" {
		return repo
	}
	fallback := ""
	for _, rule := range o.Repos {
		if rule.Glob == "" {
			fallback = rule.Repo
		} else if input.MatchGlob(rule.Glob, name) {
			return rule.Repo
		}
	}
	return fallback
}

// warnOfUnusedMap catches a map whose paths start from another folder.
func (o *Options) warnOfUnusedMap(files []input.File) {
	if len(o.RepoMap) > 0 && len(files) > 0 &&
		!slices.ContainsFunc(files, func(file input.File) bool { return o.mappedRepo(file.Name) != "" }) {
		o.warnf("the repository map names none of the inputs: its paths must start from the working folder, as %s does",
			files[0].Name)
	}
}

// mappedRepo finds a file in the map whether its path is relative or absolute, here or there.
func (o *Options) mappedRepo(name string) string {
	if repo, ok := o.RepoMap[name]; ok || len(o.RepoMap) == 0 {
		return repo
	}
	other, err := filepath.Abs(name)
	if filepath.IsAbs(name) {
		workDir, _ := filepath.Abs(".")
		other, err = filepath.Rel(workDir, name)
	}
	if err != nil {
		return ""
	}
	return o.RepoMap[filepath.ToSlash(other)]
}
