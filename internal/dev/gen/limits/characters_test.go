package main

import "testing"

func TestCharactersAreFoundByTrying(t *testing.T) {
	for pattern, want := range map[string][2]string{
		`^([\p{L}\p{Z}\p{N}_.:/=+\-@]*)$`: {"letters", " +-./:=@_"},
		`^(?!aws:)[a-zA-Z+-=._:/]+$`:      {"none", "+,-./:;<=_"},
		`[a-zA-Z0-9\s_]*`:                 {"none", "\t\n\r _"},
		`.*`:                              {"any", ""},
		`[\p{all}]*`:                      {"any", ""},
		`[\u0020-\uD7FF\uE000-\uFFFD\uD800\uDC00-\uDBFF\uDFFF\r\n\t]*`: {"any", ""},
	} {
		if beyond, punctuation, err := characters(pattern); err != nil || [2]string{beyond, punctuation} != want {
			t.Errorf("%s: got %s %q, %v; want %q", pattern, beyond, punctuation, err, want)
		}
	}
	if _, _, err := characters(`[a-f]{8}`); err == nil {
		t.Error("a pattern that is no set of characters passed")
	}
}
