// Package fill fills the slots of a user-data template, such as <CLUSTER>, so that each value stays text.
package fill

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/plumbline-iac/plumbline/internal/base/serialize"
	"github.com/plumbline-iac/plumbline/internal/base/suggest"
)

var (
	bracketed = regexp.MustCompile(`<[A-Za-z_][A-Za-z0-9_.-]*>`)
	// Only a name in capitals is a slot by its looks. Any other is one if it has a value.
	capitals = regexp.MustCompile(`^[A-Z][A-Z0-9_-]+$`)
	// inert values are names, URLs, ARNs, addresses and base64: no shell finds anything to run or split in them.
	inert = regexp.MustCompile(`^([A-Za-z0-9_./+][A-Za-z0-9_./:=+@,-]*)?$`)
)

const inertRule = "a value here may hold only letters, digits and _ . / : = + @ , -"

// slot is one occurrence, at template[start:end].
type slot struct {
	name       string
	start, end int
	value      serialize.Node
	// spelling is what takes its place.
	spelling string
	// refusal says why nothing can. It never holds the value.
	refusal string
}

// Fault is why a template cannot be filled. It never holds a value.
type Fault struct {
	// Line is 0 for a value that has no slot.
	Line    int
	Message string
}

// Fill returns the template with its slots filled. A null value stands for one that is not known yet.
func Fill(template string, values map[string]serialize.Node) (string, []Fault) {
	all, faults := find(template, values)
	if len(faults) > 0 {
		return "", faults
	}
	for _, s := range all {
		s.spelling = s.value.Text
		if !inert.MatchString(s.value.Text) {
			s.refusal = "there is no telling what reads this line, so " + inertRule
		}
	}
	sections, boundaries := split(template)
	for _, section := range sections {
		section.slots = slices.DeleteFunc(slices.Clone(all), func(s *slot) bool { return s.start < section.start || s.end > section.end })
		if len(section.slots) > 0 {
			section.spell()
		}
	}
	for _, s := range all {
		switch {
		case !utf8.ValidString(s.value.Text):
			s.refusal = serialize.ErrNotUTF8.Error()
		case slices.ContainsFunc(boundaries, func(boundary string) bool { return strings.Contains(s.spelling, "--"+boundary) }):
			s.refusal = "the value holds the MIME boundary"
		}
		if s.refusal != "" {
			faults = append(faults, Fault{lineOf(template, s.start), fmt.Sprintf("the value of <%s> would not stay text: %s", s.name, s.refusal)})
		}
	}
	whole := section{template: template, end: len(template), slots: all}
	return whole.with(func(_ int, s *slot) string { return s.spelling }), faults
}

// find returns the slots to fill, or every slot that lacks a value and every value that lacks a slot.
func find(template string, values map[string]serialize.Node) ([]*slot, []Fault) {
	var found []*slot
	var faults []Fault
	unused := maps.Clone(values)
	unfilled := map[string]int{}
	for _, at := range bracketed.FindAllStringIndex(template, -1) {
		text := template[at[0]:at[1]]
		name := text[1 : len(text)-1]
		value, given := values[name]
		delete(unused, name)
		before := template[strings.LastIndexByte(template[:at[0]], '\n')+1 : at[0]]
		switch {
		case given && value.Text == text:
			// This is how the caller says that it is no slot.
		case given:
			if value.Kind == serialize.Null {
				value = serialize.Text("unknown")
			}
			found = append(found, &slot{name: name, start: at[0], end: at[1], value: value})
		case capitals.MatchString(name) && unfilled[name] == 0 && !commentOrHeredoc.MatchString(before):
			unfilled[name] = lineOf(template, at[0])
		}
	}
	spare := slices.Sorted(maps.Keys(unused))
	for _, name := range slices.SortedFunc(maps.Keys(unfilled), func(a, b string) int {
		return cmp.Or(unfilled[a]-unfilled[b], cmp.Compare(a, b))
	}) {
		fix := fmt.Sprintf("give it one, or %q if it is not a slot", "<"+name+">")
		if closest, ok := suggest.Closest(name, spare); ok {
			fix = fmt.Sprintf("is %q meant for it?", closest)
		}
		faults = append(faults, Fault{unfilled[name], fmt.Sprintf("the slot <%s> has no value; %s", name, fix)})
	}
	for _, name := range spare {
		faults = append(faults, Fault{0, fmt.Sprintf("the value %q has no slot; name it as in the template, without the angle brackets", name)})
	}
	return found, faults
}

// commentOrHeredoc matches the start of a line up to a word in a comment, or up to the <EOF> of `cat <<EOF>file`.
var commentOrHeredoc = regexp.MustCompile(`^\s*#|^[^"']*\s#\s|<$`)

func lineOf(text string, offset int) int { return strings.Count(text[:offset], "\n") + 1 }
