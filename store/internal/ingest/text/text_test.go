package text

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"strings"
	"testing"

	"reckon/store/internal/ingest/grid"
	"reckon/store/internal/ingest/gridtest"
	"reckon/store/table"
)

func packed(t *testing.T, text string) string {
	var data bytes.Buffer
	w := gzip.NewWriter(&data)
	_, err := io.WriteString(w, text)
	if err := errors.Join(err, w.Close()); err != nil {
		t.Fatal(err)
	}
	return data.String()
}

func TestOpen(t *testing.T) {
	for _, c := range []struct {
		name, data string
		options    Options
		want       string
		wantErr    error
	}{
		{name: "UTF-8 with a mark", data: "\xef\xbb\xbfé", want: "é"},
		{name: "UTF-16, little-endian", data: "\xff\xfea\x00\xe9\x00", want: "aé"},
		{name: "UTF-16, big-endian", data: "\xfe\xff\x00a\x00\xe9", want: "aé"},
		{name: "a named encoding", data: "\x80 \xe9", options: Options{Encoding: "windows-1252"}, want: "€ é"},
		{name: "a mark overrides the name", data: "\xef\xbb\xbfé", options: Options{Encoding: "windows-1252"}, want: "é"},
		{name: "gzip", data: packed(t, "a,b"), options: Options{Gzip: true}, want: "a,b"},
		{name: "bytes that the encoding lacks", data: "a\x81", options: Options{Encoding: "shift_jis"}, wantErr: table.ErrEncoding},
		{name: "too large once unpacked", data: packed(t, strings.Repeat("a", 101)), options: Options{Gzip: true}, wantErr: table.ErrDataLimit},
	} {
		t.Run(c.name, func(t *testing.T) {
			c.options.Unpacked = &grid.NewBudget(100).Unpacked
			text, err := Open(t.Context(), gridtest.File(c.data), c.options)
			if !errors.Is(err, c.wantErr) {
				t.Fatalf("got the error %v, want %v", err, c.wantErr)
			}
			if err != nil {
				return
			}
			if got, err := io.ReadAll(text); err != nil || string(got) != c.want {
				t.Errorf("got %q and %v, want %q", got, err, c.want)
			}
		})
	}
}

func TestCheckNamesTheLineOfABadByte(t *testing.T) {
	err := Check([]byte("a\r\nb\rc\n\xe9"), 10)
	if at, ok := errors.AsType[*grid.LineError](err); !ok || at.Line != 13 {
		t.Errorf("got %v, want line 13", err)
	}
}
