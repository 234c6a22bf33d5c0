package check

import (
	"bytes"
	"cmp"
	"encoding/gob"
	"slices"

	"github.com/klauspost/compress/snappy"

	"github.com/linkvet/linkvet/extract"
)

// rowsPerBlock are compressed together.
const rowsPerBlock = 4096

// A rowQueue is a first-in, first-out queue that compresses all but the rows at its two ends.
// While one link hangs, it can so hold several hundred thousand later ones. The zero rowQueue is empty.
type rowQueue struct {
	front, back []*row
	middle      []packedBlock
	packedBytes int
}

// A packedBlock has its links as compressed gob, and beside them what has to stay a pointer.
type packedBlock struct {
	links    []byte
	routings []routing
	clues    []*extract.Clues
	size     int // in bytes, roughly
}

func (q *rowQueue) push(r *row) {
	q.back = append(q.back, r)
	if len(q.back) == rowsPerBlock {
		block := pack(q.back)
		q.middle = append(q.middle, block)
		q.packedBytes += block.size
		q.back = nil
	}
}

// peek returns the first row, or nil.
func (q *rowQueue) peek() *row {
	switch {
	case len(q.front) > 0:
	case len(q.middle) > 0:
		q.front = q.middle[0].unpack()
		q.packedBytes -= q.middle[0].size
		q.middle = slices.Delete(q.middle, 0, 1)
	case len(q.back) > 0:
		q.front, q.back = q.back, nil
	default:
		return nil
	}
	return q.front[0]
}

// pop removes the row that peek has returned.
func (q *rowQueue) pop() {
	q.front[0] = nil
	q.front = q.front[1:]
}

func pack(rows []*row) packedBlock {
	const rowBytes, resultBytes = 64, 320
	block := packedBlock{routings: make([]routing, len(rows)), clues: make([]*extract.Clues, len(rows))}
	var encoded bytes.Buffer
	encoder := gob.NewEncoder(&encoded)
	for i, r := range rows {
		block.routings[i] = r.routing
		block.clues[i] = r.link.Clues
		r.link.Clues = nil
		if err := encoder.Encode(&r.link); err != nil {
			panic(err) // Only a change to the type of a link can cause this.
		}
		if r.link.Kind == extract.KindLocal {
			block.size += resultBytes // Those of remote links are shared, and kept for the whole run anyway.
		}
	}
	block.links = bytes.Clone(snappy.Encode(nil, encoded.Bytes())) // The copy has no spare capacity.
	block.size += len(block.links) + rowBytes*len(rows)
	return block
}

func (b packedBlock) unpack() []*row {
	encoded, err := snappy.Decode(nil, b.links)
	decoder := gob.NewDecoder(bytes.NewReader(encoded))
	rows := make([]*row, len(b.routings))
	for i := range rows {
		rows[i] = &row{routing: b.routings[i]}
		if err := cmp.Or(err, decoder.Decode(&rows[i].link)); err != nil {
			panic(err) // pack has written it.
		}
		rows[i].link.Clues = b.clues[i]
	}
	return rows
}
