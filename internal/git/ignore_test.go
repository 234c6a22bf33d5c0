package git_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/linkvet/linkvet/internal/git"
)

func TestIgnores(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, ".git/info/exclude", "mine.md\n")
	write(t, ".gitignore", "built/\r\n*.gen.md\r\n")
	write(t, "docs/.gitignore", "!kept.gen.md\n/draft.md\n")
	rules := git.NewIgnoreRules(".", func(err error) { t.Error(err) })
	for name, want := range map[string]bool{
		"mine.md": true, "a.md": false, "built/deep/a.md": true, "docs/a.gen.md": true, "docs/kept.gen.md": false,
		"docs/draft.md": true, "docs/more/draft.md": false, "draft.md": false, "../a.gen.md": false,
	} {
		if got := rules.Ignores(name, false); got != want {
			t.Errorf("Ignores(%q) = %t", name, got)
		}
	}
}

func TestUntrustedFilesAreNotUsed(t *testing.T) {
	for name, c := range map[string]struct{ link, target string }{
		"linked file":    {"top/docs/.gitignore", "../../outside/.gitignore"},
		"linked folder":  {"top/docs", "../outside"},
		"linked exclude": {"top/.git/info", "../../outside"},
		"too large":      {},
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			write(t, "outside/.gitignore", "*.md")
			write(t, "outside/exclude", "*.md")
			if c.link == "" {
				write(t, "top/.gitignore", strings.Repeat("*.md\n", 1<<18))
			} else {
				write(t, filepath.Join(filepath.Dir(c.link), "other"), "")
				if err := os.Symlink(c.target, c.link); err != nil {
					t.Skip(err)
				}
			}
			warnings := 0
			if git.NewIgnoreRules("top", func(error) { warnings++ }).Ignores("docs/a.md", false) || warnings != 1 {
				t.Errorf("the rule was used, or there were %d warnings", warnings)
			}
		})
	}
}
