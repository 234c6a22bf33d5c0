package drift_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/linkvet/linkvet/check/internal/github/drift"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/internal/ghlink"
)

const (
	head = "package main|import (\"fmt\")|func main() {|"
	tail = "|cleanUpEverything()|}"
)

// fillers returns lines that are alike, and like no other.
func fillers(first, last int) (text string) {
	for i := first; i <= last; i++ {
		text += fmt.Sprintf("filler number %d|", i)
	}
	return text
}

func describe(r drift.Result) string {
	if r.Drift == verdict.Removed {
		return "removed"
	}
	return string(r.Drift) + " " + r.Now.Fragment()
}

func TestChangedPointsAtWhatReplacedTheLines(t *testing.T) {
	const call = "total := addPrices(basket, taxRate)"
	for name, c := range map[string]struct{ cited, now, want string }{
		"edited":            {call, head + "total := addPrices(basket, taxRate, discount)" + tail, "changed L4"},
		"indented":          {call, head + "if ready {|\t" + call + "|}" + tail, "changed L5"},
		"wrapped":           {call, head + "total := addPrices(|basket,|taxRate)" + tail, "changed L4-L6"},
		"replaced in place": {call, head + "somethingElse()" + tail, "changed L4"},
		"edited amid new lines": {
			call, head + fillers(1, 100) + "total := addPrices(cart, taxRate)" + tail, "changed L104",
		},
		"edited and moved": {
			call, head + "cleanUpEverything()|}|" + fillers(1, 100) + "total = addPrices(basket, taxRate)", "changed L106",
		},
		"replaced by many lines": {call, head + fillers(1, 100) + tail, "removed"},
		"one line is left": {
			call + "|alpha(1)|bravo(2)|charlie(3)|delta(4)|echo(5)", head + call + tail, "changed L4",
		},
		"one line went far away": {
			"openTheBasket()|" + call + "|printTheReceipt()",
			head + "openTheBasket()|" + call + tail + "|" + fillers(1, 100) + "printTheReceipt()", "changed L4-L5",
		},
	} {
		cited := ghlink.LineRange{First: 4, Last: 4 + strings.Count(c.cited, "|")}
		if got := describe(compare(split(head+c.cited+tail), split(c.now), cited)); got != c.want {
			t.Errorf("%s: %s, want %s", name, got, c.want)
		}
	}
}

func TestOldNeighboursAreNoReplacement(t *testing.T) {
	got := compare(split(fillers(1, 9)), split(fillers(1, 4)+fillers(6, 9)), ghlink.LineRange{First: 5, Last: 5})
	if got.Drift != verdict.Removed {
		t.Errorf("a line that was deleted from a list of its like is %s", describe(got))
	}
}

func TestExcerptOfALongCitationShowsTheChange(t *testing.T) {
	now := "a new first line|" + fillers(1, 59) + "filler number sixty|" + fillers(61, 100)
	excerpt := compare(split(fillers(1, 100)), split(now), ghlink.LineRange{First: 2, Last: 99}).Excerpt
	if excerpt.Then.FirstLine != 57 || excerpt.Now.FirstLine != 58 || !strings.Contains(excerpt.Now.Text, "sixty") {
		t.Errorf("the excerpt is %+v", excerpt)
	}
}

func TestAShortLineMovesOnlyWithANeighbour(t *testing.T) {
	const line = "import \"encoding/json\""
	citation, _ := drift.Cite(split("// Decoding needs this.|"+line), ghlink.LineRange{First: 2, Last: 2})
	for other, want := range map[string]string{
		"package other|" + line:           "removed",
		"// Decoding needs this.|" + line: "shifted L2",
	} {
		if got := describe(citation.MovedTo(split(other))); got != want {
			t.Errorf("%s: %s, want %s", other, got, want)
		}
	}
}

func TestAreAlike(t *testing.T) {
	for other, want := range map[string]bool{fillers(5, 14): true, fillers(7, 16): false, fillers(1, 30): false, "": false} {
		if got := drift.AreAlike(split(fillers(1, 10)), split(other)); got != want {
			t.Errorf("%s: %t", other, got)
		}
	}
}

// Whatever the edits, a result must be within the file, and lines that are called intact must be so.
func TestResultsHoldForRandomEdits(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2)) //nolint:gosec // The test has to repeat itself.
	pool := strings.Split("|}|\t}|return nil|"+fillers(1, 12), "|")
	pick := func() string { return pool[random.IntN(len(pool))] }
	for range 3000 {
		then := make([]string, 1+random.IntN(20))
		var now []string
		for i := range then {
			then[i] = pick()
			now = append(now, [][]string{{}, {pick()}, {pick(), then[i]}, {then[i]}, {then[i]}}[random.IntN(5)]...)
		}
		first := 1 + random.IntN(len(then))
		cited := ghlink.LineRange{First: first, Last: first + random.IntN(len(then)-first+1)}
		got := compare([]byte(strings.Join(then, "\n")+"\n"), []byte(strings.Join(now, "\n")+"\n"), cited)
		if got.Drift == verdict.Removed || len(now) == 0 {
			continue
		}
		isIntact := slices.Equal(then[cited.First-1:cited.Last], now[got.Now.First-1:got.Now.Last])
		if isIntact == (got.Drift == verdict.Changed) {
			t.Fatalf("%v of %q in %q is %s", cited, then, now, describe(got))
		}
	}
}

func BenchmarkChangedLinesInALargeFile(b *testing.B) {
	var then, now strings.Builder
	for i := range 30_000 {
		fmt.Fprintf(&then, "value%d := compute(input, %d)\n", i, i)
		fmt.Fprintf(&now, "value%d := compute(ctx, input, %d)\n", i, i)
	}
	for b.Loop() {
		compare([]byte(then.String()), []byte(now.String()), ghlink.LineRange{First: 15_000, Last: 15_010})
	}
}
