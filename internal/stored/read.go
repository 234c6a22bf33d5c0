package stored

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/linkvet/linkvet/internal/textio"
)

// Read decodes a file of the wanted format, at that version or an earlier one. It passes
// the items of the list to use, one at a time, and returns the other members.
func Read[Members, Item any](r io.Reader, want Header, list string, use func(*Item) error) (*Members, error) {
	// Windows PowerShell saves redirected output as UTF-16.
	d := decoder{json.NewDecoder(textio.NewReader(r)), want, map[string]json.RawMessage{}}
	if err := d.expect('{'); err != nil {
		return nil, err
	}
	for d.More() {
		token, err := d.Token()
		if err != nil {
			return nil, d.explain(err)
		}
		if name, _ := token.(string); name == list {
			err = readList(d, use)
		} else {
			var value json.RawMessage
			err = d.explain(d.Decode(&value))
			d.members[name] = value
		}
		if err != nil {
			return nil, err
		}
	}
	if err := d.expect('}'); err != nil {
		return nil, err
	}
	if _, err := d.Token(); !errors.Is(err, io.EOF) {
		return nil, d.explain(errors.New("unexpected text after its end"))
	}
	var members Members
	return &members, cmp.Or(d.checkHeader(), d.explain(d.decodeMembers(&members)))
}

func readList[Item any](d decoder, use func(*Item) error) error {
	if d.members["version"] != nil { // A tool that sorts keys puts it last.
		if err := d.checkHeader(); err != nil {
			return err
		}
	}
	token, err := d.Token()
	if err != nil || token == nil { // null is an empty list.
		return d.explain(err)
	}
	if token != json.Delim('[') {
		return d.explain(fmt.Errorf("unexpected %q, expected a list", fmt.Sprint(token)))
	}
	for d.More() {
		var item Item
		if err := d.Decode(&item); err != nil {
			return d.explain(err)
		}
		if err := use(&item); err != nil {
			return err
		}
	}
	return d.expect(']')
}

// A decoder reads one stored file.
type decoder struct {
	*json.Decoder
	want Header
	// members are those that have been read, other than the list.
	members map[string]json.RawMessage
}

func (d decoder) expect(delimiter json.Delim) error {
	token, err := d.Token()
	if err == nil && token != delimiter {
		err = fmt.Errorf("unexpected %q, expected %q", fmt.Sprint(token), delimiter.String())
	}
	return d.explain(err)
}

func (d decoder) decodeMembers(into any) error {
	object, err := json.Marshal(d.members)
	return cmp.Or(err, json.Unmarshal(object, into))
}

func (d decoder) checkHeader() error {
	var got Header
	if err := d.decodeMembers(&got); err != nil || got.Format != d.want.Format || got.Version < 1 {
		return fmt.Errorf("not a %s file", d.want.Format)
	}
	return d.want.checkVersion(got.Version)
}

// explain tells a damaged file from one of another kind.
func (d decoder) explain(err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, io.EOF):
		err = io.ErrUnexpectedEOF
	}
	if other := d.checkHeader(); other != nil {
		return fmt.Errorf("%w: %w", other, err)
	}
	return fmt.Errorf("a damaged %s file: %w", d.want.Format, err)
}
