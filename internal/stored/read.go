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
	d := decoder{json.NewDecoder(textio.NewReader(r)), map[string]json.RawMessage{}}
	err := d.readObject(list, func() error {
		var item Item
		if err := d.Decode(&item); err != nil {
			return err
		}
		return use(&item)
	})
	if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	// The header tells a damaged file from one of another kind.
	var members Members
	switch foreign := d.checkHeader(want); {
	case foreign != nil && err != nil:
		return nil, fmt.Errorf("%w: %w", foreign, err)
	case foreign != nil:
		return nil, foreign
	}
	if err := cmp.Or(err, d.decodeMembers(&members)); err != nil {
		return nil, fmt.Errorf("a damaged %s file: %w", want.Format, err)
	}
	return &members, nil
}

// A decoder reads one stored file.
type decoder struct {
	*json.Decoder
	// members are those that have been read, other than the list.
	members map[string]json.RawMessage
}

func (d decoder) readObject(list string, readItem func() error) error {
	err := d.readEach('{', func() error {
		token, err := d.Token()
		if err != nil {
			return err
		}
		name, _ := token.(string) // A key always is one.
		if name == list {
			return d.readEach('[', readItem)
		}
		var value json.RawMessage
		err = d.Decode(&value)
		d.members[name] = value
		return err
	})
	if _, end := d.Token(); err == nil && !errors.Is(end, io.EOF) {
		return errors.New("unexpected text after its end")
	}
	return err
}

// readEach calls read for each element of an object or a list. null is an empty one.
func (d decoder) readEach(opener json.Delim, read func() error) error {
	token, err := d.Token()
	if err != nil || token == nil {
		return err
	}
	if token != opener {
		return fmt.Errorf("unexpected %q, expected %q", fmt.Sprint(token), opener.String())
	}
	for d.More() {
		if err := read(); err != nil {
			return err
		}
	}
	_, err = d.Token() // The decoder accepts only the matching delimiter.
	return err
}

func (d decoder) decodeMembers(into any) error {
	object, err := json.Marshal(d.members)
	return cmp.Or(err, json.Unmarshal(object, into))
}

func (d decoder) checkHeader(want Header) error {
	var got Header
	if err := d.decodeMembers(&got); err != nil || got.Format != want.Format || got.Version < 1 {
		return fmt.Errorf("not a %s file", want.Format)
	}
	return want.checkVersion(got.Version)
}
