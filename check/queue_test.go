package check

import (
	"fmt"
	"reflect"
	"strconv"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/internal/ghlink"
)

func TestQueueGivesRowsBackAsTheyCame(t *testing.T) {
	clues := &extract.Clues{Title: "A thread"}
	rowAt := func(line int) *row {
		link := extract.NewLink(fmt.Sprintf("https://github.com/acme/tool/blob/main/\xff.go#L%d", line))
		link.Line = line
		link.Date = time.Date(2020, 1, 2, 3, 4, 5, 0, time.FixedZone("", -3600))
		link.Kept = map[string]string{"title": ""}
		link.Clues = clues
		return &row{link, routing{ignoredFragment: strconv.Itoa(line)}}
	}
	var q rowQueue
	const count = 2*rowsPerBlock + 5
	for line := range count {
		q.push(rowAt(line))
	}
	if perRow := q.packedBytes / count; perRow == 0 || perRow > 150 {
		t.Errorf("a row takes %d bytes", perRow)
	}
	isSame := cmp.Comparer(func(a, b *extract.Clues) bool { return a == b })
	for line := range count {
		got, want := q.peek(), rowAt(line)
		if !cmp.Equal(got.link, want.link, isSame) || got.routing != want.routing {
			t.Fatalf("got %+v, want %+v", got, want)
		}
		q.pop()
	}
	if q.peek() != nil || q.packedBytes != 0 {
		t.Errorf("the queue is not empty")
	}
}

func TestLinkHasNoFieldThatGobWouldDrop(t *testing.T) {
	for _, packed := range []reflect.Type{reflect.TypeFor[extract.Link](), reflect.TypeFor[ghlink.Address]()} {
		for field := range packed.Fields() {
			if !field.IsExported() {
				t.Errorf("packedBlock has to keep %s.%s", packed, field.Name)
			}
		}
	}
}
