package printable

import "testing"

func TestLine(t *testing.T) {
	for text, want := range map[string]string{
		"urn:pulumi:a::b ## [é]":         "urn:pulumi:a::b ## [é]",
		"a\n::error::b\x1b[2J\u202e":     `a\n::error::b\x1b[2J\u202e`,
		"::error::boom":                  `\x3a:error::boom`,
		" \u00a0:::error::boom":          " \u00a0" + `\x3a::error::boom`,
		"x ##[error]y ###vso[task.done]": `x #\x23[error]y ##\x23vso[task.done]`,
		"##teamcity[a] <{%fg 1%}>":       `#\x23teamcity[a] <{\x25fg 1%}>`,
	} {
		if got := Line(text); got != want || Line(got) != got {
			t.Errorf("%q: got %s, and then %s", text, got, Line(got))
		}
	}
}
