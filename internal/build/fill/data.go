package fill

import (
	"slices"
	"strings"

	"github.com/plumbline-iac/plumbline/internal/base/serialize"
)

// format is a data language. A spelling is accepted if the document then reads as it did with a marker in the slot,
// but for the value in place of the marker.
type format struct {
	markerPrefix string
	// read returns everything in a document that has a meaning, in order.
	read func(text string) ([]token, error)
	// misread, if set, reports whether the real reader differs from read over what a spelling changed.
	misread func(marked, spelt string) bool
}

// token is a key, a scalar, or the start or end of a collection.
type token struct {
	text string
	// bare says that it has no quotes, and typed that it is not a string.
	bare, typed bool
	// block says that it is a YAML block, which adds a line break of its own.
	block bool
	// code says that a program runs or parses the text, and file that it is the content of a file.
	code, file bool
	// onlyText says that the field takes no number.
	onlyText bool
}

func (s section) spellData(f format) {
	markers := s.markers(f.markerPrefix)
	spellings := slices.Clone(markers)
	text := func() string { return s.with(func(i int, _ *slot) string { return spellings[i] }) }
	read := func() ([]token, error) { return f.read(text()) }
	tokens, err := read()
	if err != nil {
		return
	}
	for i, slot := range s.slots {
		at := slices.IndexFunc(tokens, func(t token) bool { return strings.Contains(t.text, markers[i]) })
		if at < 0 {
			// In a comment nothing changes, but in a TOML key a dot would add a table.
			spellings[i] = slot.spelling
			if got, err := read(); slot.refusal == "" && (err != nil || len(got) != len(tokens)) {
				slot.refusal = "it would break up the key; put the key in quotes in the template"
			}
			spellings[i] = markers[i]
			continue
		}
		if slot.refusal = tokens[at].refuse(markers[i], slot.value); slot.refusal != "" {
			continue
		}
		slot.refusal = "no quoting fits here; put the whole string in double quotes in the template"
		marked := text()
		for _, spellings[i] = range s.candidates(slot) {
			if got, err := read(); err == nil && readsAs(got, tokens, markers[i], slot.value) && (f.misread == nil || !f.misread(marked, text())) {
				tokens, slot.spelling, slot.refusal = got, spellings[i], ""
				break
			}
		}
		if slot.refusal != "" {
			spellings[i] = markers[i]
		}
	}
}

// holdsOnly reports whether the token is nothing but the marker.
func (t token) holdsOnly(marker string) bool { return strings.TrimSuffix(t.text, "\n") == marker }

func (t token) refuse(marker string, value serialize.Node) string {
	switch alone := t.holdsOnly(marker); {
	case (t.code || (t.file || t.block) && !alone) && !inert.MatchString(value.Text):
		return "another program reads this string, so " + inertRule
	case alone && t.bare && !t.onlyText && value.Kind == serialize.String && numberOrBoolean.MatchString(value.Text):
		return "it could be meant as a number or a boolean; pass it as one, not as a string, or put the slot in quotes"
	}
	return ""
}

// candidates returns the ways to write the value, plainest first. Those outside ASCII would not survive MIME.
func (s section) candidates(slot *slot) []string {
	text := slot.value.Text
	quoted := serialize.Quoted(text)
	escaped := []string{quoted, quoted[1 : len(quoted)-1]}
	if !serialize.PlainASCII(text) {
		return escaped
	}
	indent := s.template[strings.LastIndexByte(s.template[:slot.start], '\n')+1 : slot.start]
	indented := strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n"+indent)
	return append(append([]string{text}, escaped...), strings.ReplaceAll(text, "'", "''"), indented)
}

func readsAs(got, marked []token, marker string, value serialize.Node) bool {
	return slices.EqualFunc(got, marked, func(got, want token) bool {
		if !strings.Contains(want.text, marker) {
			return got.text == want.text && got.typed == want.typed
		}
		text := strings.Replace(want.text, marker, value.Text, 1)
		if want.block && want.holdsOnly(marker) && strings.HasSuffix(want.text, "\n") {
			text = strings.TrimSuffix(value.Text, "\n") + "\n"
		}
		typed := want.bare && want.holdsOnly(marker) && !want.onlyText && value.Kind != serialize.String
		return got.text == text && got.typed == typed
	})
}
