// Package catalogue says how each AWS resource type takes tags in each provider release.
package catalogue

import (
	_ "embed" // for the table
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/blang/semver"
)

//go:generate go run ../../dev/gen/catalogue -out types.tsv

//go:embed types.tsv
var table string

// Form is the shape in which a type takes tags. Its value is its letter in the table.
type Form byte

// The forms.
const (
	None      Form = '-'
	Map       Form = 'm'
	List      Form = 'l' // of {key, value}
	GroupList Form = 'g' // of {key, value, propagateAtLaunch}
	Untyped   Form = 'u' // any JSON; a map in practice
	Other     Form = 'o' // a `tags` input that is none of these
	absent    Form = '.'
)

// Holds reports whether the form is one that holds resource tags.
func (f Form) Holds() bool { return f == Map || f == List || f == GroupList || f == Untyped }

// IsList reports whether the form is a list of entries.
func (f Form) IsList() bool { return f == List || f == GroupList }

func (f Form) String() string {
	switch f {
	case Map, Untyped:
		return "a map of strings"
	case List:
		return "a list of {key, value}"
	case GroupList:
		return "a list of {key, value, propagateAtLaunch}"
	}
	return "no tags"
}

// Entry is how a type takes tags in some provider version.
type Entry struct {
	// Property and Form are those of the nearest sampled release that takes tags, if the version may take any.
	Property string
	Form     Form
	// Sure is false where the sampled releases around the version disagree, or do not reach it.
	Sure bool
	// Replaces is set where the provider replaces the resource when its tags change.
	Replaces bool
	// Since is the first sampled release with tags, for a type that once had none.
	Since string
}

type row struct {
	property, history string
	releases          []semver.Version
}

var rows = sync.OnceValue(func() map[string]row {
	parsed := make(map[string]row, strings.Count(table, "\n"))
	var releases []semver.Version
	for line := range strings.Lines(table) {
		token, rest, _ := strings.Cut(strings.TrimRight(line, "\r\n"), "\t")
		second, third, _ := strings.Cut(rest, "\t")
		switch {
		case token == "releases":
			releases = nil
			for release := range strings.FieldsSeq(third) {
				releases = append(releases, semver.MustParse(release))
			}
		case !strings.HasPrefix(token, "#"):
			parsed[token] = row{property: third, history: second, releases: releases}
		}
	}
	return parsed
})

// IsAWS reports whether a type belongs to one of the two AWS providers.
func IsAWS(typ string) bool { return strings.HasPrefix(typ, "aws:") || IsNative(typ) }

// IsNative reports whether a type belongs to aws-native.
func IsNative(typ string) bool { return strings.HasPrefix(typ, "aws-native:") }

// Types returns every known type token, sorted.
func Types() []string { return slices.Sorted(maps.Keys(rows())) }

// Before reports whether a provider version is known to be older than a release.
func Before(version, release string) bool {
	parsed, known := parse(version)
	limit, _ := parse(release)
	return known && parsed.LT(limit)
}

// versions holds those parsed so far: a stack has a few, and asks about them for every resource.
var versions sync.Map

func parse(version string) (semver.Version, bool) {
	stored, _ := versions.Load(version)
	if parsed, found := stored.(semver.Version); found || version == "" {
		return parsed, found
	}
	parsed, err := semver.ParseTolerant(version)
	if err == nil {
		versions.Store(version, parsed)
	}
	return parsed, err == nil
}

// Lookup returns how a type takes tags in a provider version, which may be "" when it is not known.
func Lookup(typ, version string) (Entry, bool) {
	if !IsAWS(typ) {
		return Entry{}, false
	}
	r, found := rows()[typ]
	if !found {
		return Entry{}, false
	}
	return r.at(version), true
}

func (r row) at(version string) Entry {
	window, bounded := r.around(version)
	entry := Entry{Form: None, Sure: true}
	var first Form
	for _, letter := range []byte(window) {
		form := formOf(letter)
		if form == absent {
			continue
		}
		if first == 0 {
			first = form
		}
		entry.Sure = entry.Sure && sameShape(form, first)
		entry.Replaces = entry.Replaces || Form(letter) != form
		if form != None {
			entry.Property, entry.Form = r.property, form
		}
	}
	// Types gain tags and do not lose them: a release past the samples may have more, and one before them fewer.
	if entry.Form == None && bounded&above == 0 || entry.Form != None && bounded&below == 0 {
		entry.Sure = false
	}
	if last := strings.LastIndexByte(r.history, byte(None)); last >= 0 && last+1 < len(r.history) && formOf(r.history[last+1]).Holds() {
		entry.Since = r.releases[last+1].String()
	}
	return entry
}

const (
	below = 1 << iota // a sample at or before the version has the type
	above             // a sample at or after the version has the type
)

// around returns the letters of the samples that decide for a version, and on which sides they bound it.
func (r row) around(version string) (letters string, bounded int) {
	parsed, known := parse(version)
	if !known {
		return r.history, below | above
	}
	next, exact := slices.BinarySearchFunc(r.releases, parsed, semver.Version.Compare)
	before, after := r.history[:next], r.history[next:]
	if exact {
		before = r.history[:next+1]
	}
	before, after = strings.TrimRight(before, string(absent)), strings.TrimLeft(after, string(absent))
	if before != "" {
		letters, bounded = before[len(before)-1:], below
	}
	if after != "" {
		letters, bounded = letters+after[:1], bounded|above
	}
	return letters, bounded
}

// formOf reads a letter of the table, in which a capital means that a change replaces the resource.
func formOf(letter byte) Form {
	if 'A' <= letter && letter <= 'Z' {
		letter += 'a' - 'A'
	}
	return Form(letter)
}

func sameShape(a, b Form) bool {
	return a == b || (a == Map || a == Untyped) && (b == Map || b == Untyped)
}
