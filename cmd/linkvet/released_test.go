package main

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/linkvet/linkvet/internal/testkit"
)

// Each folder in testdata/released is a project with the files that one release stored in it. Never edit them.
func TestFilesOfEveryReleaseOpenWhole(t *testing.T) {
	releases, err := filepath.Glob("testdata/released/*")
	testkit.Must(t, err)
	testkit.Equal(t, len(releases) > 0, true)
	for _, release := range releases {
		t.Run(filepath.Base(release), func(t *testing.T) {
			project := t.TempDir()
			testkit.Must(t, os.CopyFS(project, os.DirFS(release)))
			t.Chdir(project)
			names := []string{"file", "line", "column", "url", "status", "reason", "resolved_url", "suggestion"}
			want := result{stdout: testkit.ReadFile(t, "report.csv")}.columns(t, names...)

			// The cache has every link that is alive, and the baseline every one that would fail the run.
			cached := fakeWeb{func(r *http.Request) {
				if r.URL.Path != "/dead" {
					t.Errorf("%s was asked for", r.URL)
				}
			}}
			checked := runOn(t.Context(), cached, "", "--format", "csv", "post.md")
			testkit.Equal(t, checked.status, exitClean)
			testkit.Equal(t, checked.columns(t, names...), want)
			testkit.Equal(t, linkvet(t, exitClean, "merge --format csv report.json").columns(t, names...), want)
		})
	}
}
