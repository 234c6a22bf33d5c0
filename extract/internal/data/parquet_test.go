package data_test

import (
	"encoding/binary"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/extract/internal/extracttest"
	"github.com/linkvet/linkvet/internal/document"
)

func asParquet[Row any](t *testing.T, records []Row, options ...parquet.WriterOption) string {
	t.Helper()
	var file strings.Builder
	if err := parquet.Write(&file, records, options...); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

type issue struct {
	Body  string    `parquet:"body,zstd"`
	ID    *string   `parquet:"id,optional"`
	Repo  string    `parquet:"repo,dict"`
	At    time.Time `parquet:"at,optional,timestamp(microsecond)"`
	Other string    `parquet:"other"`
}

var issues = []issue{
	{"See #1\nhttps://a.org/x", new("x"), "a/b", time.Date(2020, 1, 2, 3, 0, 0, 0, time.UTC), "#9"},
	{Body: "See #2", ID: new("7"), Repo: "c/d"},
	{Body: "See #3"},
}

func TestParquet(t *testing.T) {
	file := asParquet(t, issues, parquet.MaxRowsPerRowGroup(2))
	extracttest.InTree(t, map[string]string{"a.parquet": file})
	links, errs := extracttest.Collect(extract.Files(t.Context(), []string{"."}, issueFields))
	extracttest.Equal(t, len(errs), 0)
	extracttest.Equal(t, rows(links), issueRows)
	extracttest.Equal(t, rows(extracttest.Read(t, "a.parquet.gz", extracttest.Gzip(file), issueFields)), issueRows)
	extracttest.Equal(t,
		extracttest.Positions(extracttest.Read(t, "a.parquet", file, extract.Options{})),
		[]string{
			"1:5 #1 -> https://github.com/a/b/issues/1", "1:8 https://a.org/x", "1:27 #9 -> https://github.com/a/b/issues/9",
			"2:5 #2 -> https://github.com/c/d/issues/2", "3:5 #3 -> ",
		})
	extracttest.Equal(t, document.IsPacked([]byte(file)), true)
}

func TestNestedParquet(t *testing.T) {
	type comment struct {
		Body string `parquet:"body"`
		ID   string `parquet:"id"`
		At   int32  `parquet:"at,optional,date"`
	}
	type thread struct {
		Title    string    `parquet:"title"`
		Comments []comment `parquet:"comments,list"`
		Meta     struct {
			Repo string `parquet:"repo"`
		} `parquet:"meta"`
	}
	first := thread{
		Title: "See #1", Comments: []comment{{"See #2", "c1", 18263}, {Body: "See #3"}, {Body: "See #4", ID: "c3"}},
	}
	first.Meta.Repo = "a/b"
	extracttest.Equal(t,
		rows(extracttest.Read(t, "a.parquet", asParquet(t, []thread{first, {}}), threadFields)), threadRows)
}

func TestDamagedParquetNeverPanics(t *testing.T) {
	file, failures := asParquet(t, issues), 0
	for i := 0; i < len(file); i += 3 {
		_, errs := extracttest.Collect(extract.Read(strings.NewReader(file[:i]+"\xfe"+file[i+1:]), "a.parquet", issueFields))
		failures += len(errs)
	}
	_, errs := extracttest.Collect(extract.Read(strings.NewReader(file[:len(file)/2]), "a.parquet", issueFields))
	if err := errors.Join(errs...); failures == 0 || err == nil ||
		!strings.HasPrefix(err.Error(), "a.parquet: malformed Parquet") {
		t.Errorf("%d failures, and half the file gives %v", failures, err)
	}
}

// withFooter returns the file with an edited footer.
func withFooter(t *testing.T, file string, edit func(*format.FileMetaData)) string {
	t.Helper()
	opened, err := parquet.OpenFile(strings.NewReader(file), int64(len(file)))
	if err != nil {
		t.Fatal(err)
	}
	edit(opened.Metadata())
	footer, err := thrift.Marshal(new(thrift.CompactProtocol), opened.Metadata())
	if err != nil {
		t.Fatal(err)
	}
	oldSize := int(binary.LittleEndian.Uint32([]byte(file[len(file)-8:])))
	return endedWith(file[:len(file)-8-oldSize], footer)
}

func endedWith(pages string, footer []byte) string {
	size := uint32(len(footer)) //nolint:gosec // These footers are tiny.
	return pages + string(binary.LittleEndian.AppendUint32(footer, size)) + "PAR1"
}

func TestParquetThatCannotBeReadWholeSaysWhy(t *testing.T) {
	plain := asParquet(t, issues, parquet.MaxRowsPerRowGroup(2))
	edited := func(edit func(*format.FileMetaData)) string { return withFooter(t, plain, edit) }
	encrypted := func(footerToo bool) string {
		config := parquet.EncryptionConfig{FooterKey: make([]byte, 16), EncryptedFooter: footerToo}
		return asParquet(t, issues, parquet.WithEncryption(&config))
	}
	for _, c := range []struct{ name, file, want string }{
		{"too few rows", edited(func(f *format.FileMetaData) { f.RowGroups[0].NumRows = 1 }), "more rows than the 1"},
		{"too many rows", edited(func(f *format.FileMetaData) { f.RowGroups[0].NumRows = 9 }), "malformed Parquet"},
		{"a lost group", edited(func(f *format.FileMetaData) { f.RowGroups = f.RowGroups[:1] }), "counts 3 rows"},
		{"a list of two billion", endedWith("PAR1", []byte("\x29\xfc\xff\xff\xff\xff\x07")), "malformed Parquet"},
		{"LZO", edited(func(f *format.FileMetaData) { f.RowGroups[0].Columns[0].MetaData.Codec = format.LZO }), ": LZO"},
		{"encrypted", encrypted(true), "a.parquet: encrypted Parquet is not supported"},
		{"encrypted but for the footer", encrypted(false), "a.parquet: encrypted Parquet is not supported"},
	} {
		_, errs := extracttest.Collect(extract.Read(strings.NewReader(c.file), "a.parquet", issueFields))
		if err := errors.Join(errs...); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", c.name, err, c.want)
		}
	}
}

func TestParquetHasTheObjectsThatJSONWouldHave(t *testing.T) {
	type note struct {
		ID   string `parquet:"id"`
		Text string `parquet:"text"`
	}
	type thread struct {
		Notes []note `parquet:"notes,list"`
	}
	type label struct {
		Name string `parquet:"name"`
	}
	type record struct {
		Threads []thread `parquet:"threads,list"`
		Labels  []label  `parquet:"labels"`
	}
	file := asParquet(t, []record{{
		Threads: []thread{{[]note{{"n1", "a/b#1"}, {"n2", "a/b#2"}}}, {}, {[]note{{"n3", "a/b#3"}}}},
		Labels:  []label{{"bug"}, {"easy"}},
	}})
	for _, text := range [][]string{nil, {"threads"}} {
		links := extracttest.Read(t, "a.parquet", file, extract.Options{TextFields: text, KeepFields: []string{"labels.name"}})
		extracttest.Equal(t, rows(links), []string{
			"n1 threads.notes.text a/b/issues/1", "n2 threads.notes.text a/b/issues/2", "n3 threads.notes.text a/b/issues/3",
		})
		extracttest.Equal(t, links[0].Kept, map[string]string{"labels.name": "bug, easy"})
	}
}
