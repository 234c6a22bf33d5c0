package extract

import (
	"fmt"
	"io"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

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
	type row struct {
		line  int
		cells []string
	}
	var rows []row
	fileColumn, repoColumn := 0, 1
	hasHeader := false
	err := ReadTable(r, func(line int, cells []string) error {
		named := func(names ...string) int {
			return slices.IndexFunc(cells, func(cell string) bool {
				return slices.Contains(names, strings.ToLower(strings.TrimSpace(cell)))
			})
		}
		mayBeHeader := !hasHeader && len(rows) <= MaxTitleRows
		if file, repo := named("file"), named("repo", "repository"); mayBeHeader && file >= 0 && repo >= 0 {
			hasHeader = true
			fileColumn = file
			repoColumn = repo
			rows = nil // They were a title.
		} else if strings.TrimSpace(strings.Join(cells, "")) != "" {
			rows = append(rows, row{line, slices.Clone(cells)})
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	repos := map[string]string{}
	for _, row := range rows {
		if len(row.cells) <= max(fileColumn, repoColumn) {
			return nil, fmt.Errorf(`line %d: a row needs a file and a repository, as in "notes/1.txt,golang/go"`, row.line)
		}
		file := path.Clean(strings.ReplaceAll(strings.TrimSpace(row.cells[fileColumn]), `\`, "/"))
		value := strings.TrimSpace(row.cells[repoColumn])
		switch repo, earlier := ghlink.RepoIn(value), repos[file]; {
		case value == "":
		case repo == "":
			return nil, fmt.Errorf(`line %d: %q is not a repository: write OWNER/NAME, under the header "file,repo"`, row.line, value)
		case earlier != "" && !strings.EqualFold(earlier, repo):
			return nil, fmt.Errorf("line %d: %s is given both %s and %s", row.line, file, earlier, repo)
		default:
			repos[file] = repo
		}
	}
	return repos, nil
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
		} else if matchGlob(rule.Glob, name) {
			return rule.Repo
		}
	}
	return fallback
}

// warnOfUnusedMap catches a map whose paths start from another folder.
func (o *Options) warnOfUnusedMap(files []file) {
	if len(o.RepoMap) > 0 && len(files) > 0 &&
		!slices.ContainsFunc(files, func(f file) bool { return o.mappedRepo(f.name) != "" }) {
		o.warnf("the repository map names none of the inputs: its paths must start from the working folder, as %s does",
			files[0].name)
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
