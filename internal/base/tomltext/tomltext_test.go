package tomltext

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"

	"github.com/plumbline-iac/plumbline/internal/dev/differential"
)

var clean = []string{
	"[a.b]\nc = 'x'\nd.e = 110\n[a]\nf = [1, 2.5]\n[a.b.d.g]\n",
	"[[a.m]]\nr = \"x\\n\"\n[a.m.t]\nk = true\n[[a.m]]\nr = '''y\n'''\n",
	"a = {b = 1, c.d = [{e = 'f'}], \"g.h\" = {}}\n# note\nb = [\n  ['1', ['x']],\n]\n",
	"a.b = 1979-05-27T07:32:00Z\na.c = 07:32:00\nd = 0x1F\ne = 1_000\n[f]\ng = \"\"\"h\"\"\"\n",
}

var pieces = []string{
	"a", "b", "a.b", "d", ".", "[a]\n", "[a.b]\n", "[[a]]\n", "[a.b.d]\n", "a.b.z = 1\n", "b.z = 1\n", "m.z = 1\n", "[", "]", "{", "}", ",", "=", "#", "\n", "\r\n", " ", "\t",
	"'", `"`, `\`, `\e`, `\x41`, `\u00e9`, "0", "-", "_", "07:32", "2024-13-01", "true", "1e3", "é",
}

// The tables are kept here, so the decoder that they stand in for must agree.
func TestAgreesWithTheDecoder(t *testing.T) {
	for _, text := range differential.Mutants(1, clean, pieces, 5000) {
		ours, theirs := Parse(text).Err, toml.Unmarshal([]byte(text), new(map[string]any))
		if (ours == nil) != (theirs == nil) {
			t.Errorf("%q: got %v, but the decoder gives %v", text, ours, theirs)
		}
	}
}

func TestPlaces(t *testing.T) {
	for _, test := range []struct{ text, before, want string }{
		{"a = 1\n[b]\n[b]\n", "a = 1\n[b]\n[", "already defined"},
		{"a = 1\nb = \n", "a = 1\nb = ", ""},
		{"a = 1\nb = 2024-13-01", "a = 1\nb = ", ""},
		{"a = 1\nb = {c = 1,\n d = 2}", "a = 1\nb = {c = 1", "several lines"},
		{"b = {c = 1, }", "b = {c = 1", "ends in a comma"},
		{`b = "\e"`, "b = ", "escape"},
		{"b = 07:32", "b = ", "no seconds"},
	} {
		document := Parse(test.text)
		err := document.Err
		if err == nil {
			err = document.Newer
		}
		if err == nil || test.text[:err.Offset] != test.before || !strings.Contains(err.Text, test.want) {
			t.Errorf("%q: got %+v", test.text, err)
		}
	}
}

// The time for each key should be the same at every size.
func BenchmarkParse(b *testing.B) {
	for _, keys := range []int{1000, 10_000, 100_000} {
		var text strings.Builder
		for i := range keys {
			fmt.Fprintf(&text, "key-%d = 'value'\n", i)
		}
		b.Run(fmt.Sprint(keys), func(b *testing.B) {
			for b.Loop() {
				if err := Parse(text.String()).Err; err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*keys), "ns/key")
		})
	}
}
