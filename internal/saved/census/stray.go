package census

import (
	"slices"
	"strings"
)

// The reasons that a value is a stray.
const (
	NotAllowed  = "not allowed"
	Placeholder = "placeholder"
	Variant     = "variant"
)

var placeholders = []string{"todo", "tbd", "fixme", "changeme", "na", "unknown", "undefined", "null", "xxx"}

// judgeValues returns a key's values, the most used first, with the strays marked.
func (k *keyCount) judgeValues() []Value {
	values := make([]Value, 0, len(k.values))
	var usual []Value
	var usualSpellings []spelling
	for _, text := range ranked(k.values) {
		value, spelt := Value{Text: text, Resources: k.values[text]}, spell(text)
		// Names are meant to differ by little.
		for i := 0; k.Name != "Name" && value.Of == "" && i < len(usual); i++ {
			if isVariant(value, usual[i], spelt, usualSpellings[i]) {
				value.Stray, value.Of = Variant, usual[i].Text
			}
		}
		switch {
		case k.refused[text]:
			value.Stray = NotAllowed
		case strings.TrimSpace(text) == "" || slices.Contains(placeholders, spelt.folded) || len(text) > 2 && strings.Trim(text, "0") == "":
			value.Stray, value.Of = Placeholder, ""
		case value.Stray == "" && len(usual) < compared:
			usual, usualSpellings = append(usual, value), append(usualSpellings, spelt)
		}
		values = append(values, value)
	}
	return values
}

// isVariant takes another case or punctuation as the same value, and a like spelling where it is much the rarer.
func isVariant(value, usual Value, a, b spelling) bool {
	switch {
	case a.folded == b.folded:
		// 1.10 is not 11.0.
		return a.digits == "" || strings.EqualFold(strings.TrimSpace(value.Text), strings.TrimSpace(usual.Text))
	case value.Resources*2 > usual.Resources || a.digits != b.digits:
		return false
	}
	short, long := a.byLength(b)
	sameStem := len(short) >= 5 && commonPrefix(short, long) == len(short)-1 && len(long) > len(short)
	return a.swaps(b) || a.shortens(b) || sameStem || abbreviates(short, long) || b.folded == b.digits && len(b.digits) >= 3
}

// abbreviates reports whether short has three letters of long, the first among them, in order: prd, stg.
func abbreviates(short, long string) bool {
	if len(short) != 3 || short[0] != long[0] {
		return false
	}
	_, rest, found := strings.Cut(long[1:], short[1:2])
	return found && strings.Contains(rest, short[2:]) && !strings.ContainsAny(short[1:], "aeiou")
}
