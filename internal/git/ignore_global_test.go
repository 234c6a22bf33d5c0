package git

import (
	"os"
	"testing"
)

func TestUsersOwnRulesHoldOnlyInACheckout(t *testing.T) {
	usual := globalRules
	t.Cleanup(func() { globalRules = usual })
	globalRules = func() []byte { return []byte("*.txt\n") }

	t.Chdir(t.TempDir())
	if NewIgnoreRules(".", nil).Ignores("thread.txt", false) {
		t.Error("a file outside any checkout is ignored")
	}
	if err := os.Mkdir(".git", 0o750); err != nil {
		t.Fatal(err)
	}
	if !NewIgnoreRules(".", nil).Ignores("thread.txt", false) {
		t.Error("a file in a checkout is not ignored")
	}
}
