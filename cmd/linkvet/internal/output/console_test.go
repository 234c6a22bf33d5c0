package output

import (
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/linkvet/linkvet/internal/testkit"
)

func TestWaitIsSaidOnceWithoutATerminal(t *testing.T) {
	var log strings.Builder
	c := NewConsole(NewStream(t.Context(), &log))
	until := time.Date(2030, 1, 1, 12, 30, 0, 0, time.UTC)
	c.Waiting("GitHub's quota", until)
	c.Waiting("GitHub's quota", until.Add(time.Second))
	testkit.Equal(t, log.String(), "linkvet: waiting for GitHub's quota until 12:30:00 UTC\n")
}

func TestProgressLineShowsAWaitWhileItLasts(t *testing.T) {
	c, now := NewConsole(NewStream(t.Context(), io.Discard)), time.Now()
	c.Progress(3, 10)
	c.Waiting("a.org", now.Add(time.Second))
	c.Waiting("GitHub's quota", now.Add(90*time.Second))
	testkit.Equal(t, c.progressLine(now), "files: 0, checked: 3 of 10, waiting 1m30s for GitHub's quota")
	testkit.Equal(t, c.progressLine(now.Add(time.Hour)), "files: 0, checked: 3 of 10")
}

func TestProgressLineNeverErasesPartOfAReport(t *testing.T) {
	var screen strings.Builder
	c := NewConsole(NewStream(t.Context(), &screen))
	for _, part := range []string{"a.md:", "1\n"} {
		c.draw()
		_, err := sharedTerminal{&screen, c}.Write([]byte(part))
		testkit.Must(t, err)
	}
	testkit.Equal(t, screen.String(), eraseLine+"files: 0, checked: 0 of 0"+eraseLine+"a.md:1\n")
}

func TestTimeLeftFollowsTheRecentPace(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var log strings.Builder
		c := NewConsole(NewStream(t.Context(), &log))
		stop := c.ShowProgress()
		for _, done := range []int{1000, 1010, 1020, 1030} {
			c.Progress(done, 1100)
			time.Sleep(logInterval)
			synctest.Wait()
		}
		stop()
		testkit.Equal(t, log.String(), `linkvet: files: 0, checked: 1000 of 1100, about 6 s left
linkvet: files: 0, checked: 1010 of 1100, about 11 s left
linkvet: files: 0, checked: 1020 of 1100, about 8 min left
linkvet: files: 0, checked: 1030 of 1100, about 7 min left
`)
	})
}
