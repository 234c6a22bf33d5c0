package check_test

import (
	"fmt"
	"testing"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/check/internal/checktest"
	"github.com/linkvet/linkvet/extract"
)

func shardsOf(address string) (indexes []int) {
	const count = 4
	for index := 1; index <= count; index++ {
		if (check.Shard{Index: index, Count: count}).Contains(extract.NewLink(address)) {
			indexes = append(indexes, index)
		}
	}
	return indexes
}

func TestShardsSplitByHostAndByRepository(t *testing.T) {
	for _, pair := range [][2]string{
		{"https://a%d.org/x", "http://A%d.org:8080/y"},
		{gh + "many/r%d/issues/1", "https://raw.githubusercontent.com/MANY/r%d/main/a"},
	} {
		used := map[int]bool{}
		for i := range 50 {
			first := shardsOf(fmt.Sprintf(pair[0], i))
			checktest.AssertEqual(t, len(first), 1)
			checktest.AssertEqual(t, shardsOf(fmt.Sprintf(pair[1], i)), first)
			used[first[0]] = true
		}
		checktest.AssertEqual(t, len(used), 4)
	}
}

func TestMalformedShards(t *testing.T) {
	for _, text := range []string{"", "1", "0/2", "3/2", "a/b", "1/2/3"} {
		if new(check.Shard).UnmarshalText([]byte(text)) == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}
