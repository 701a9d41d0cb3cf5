package catalogue

import (
	"testing"

	"github.com/blang/semver"
)

func TestAVersionIsJudgedByTheSamplesAroundIt(t *testing.T) {
	var releases []semver.Version
	for _, release := range []string{"6.0.0", "6.10.0", "7.0.0", "7.10.0"} {
		releases = append(releases, semver.MustParse(release))
	}
	for _, c := range []struct {
		history, version string
		form             Form
		sure, replaces   bool
	}{
		{"mmmm", "", Map, true, false},
		{"mmmm", "v6.5.0", Map, true, false},
		{"mmmm", "8.0.0", Map, true, false},
		{"mmmm", "5.42.0", Map, false, false},
		{"--mm", "", Map, false, false},
		{"--mm", "6.10.0", None, true, false},
		{"--mm", "6.11.0", Map, false, false},
		{"--mm", "7.0.0", Map, true, false},
		{"----", "7.10.0", None, true, false},
		{"----", "7.11.0", None, false, false},
		{"..mm", "6.11.0", Map, false, false},
		{"mm..", "6.11.0", Map, true, false},
		{"LLll", "6.11.0", List, true, true},
		{"LLll", "7.0.0", List, true, false},
		{"uumm", "", Map, true, false},
		{"llmm", "6.11.0", Map, false, false},
	} {
		got := row{property: "tags", history: c.history, releases: releases}.at(c.version)
		if got.Form != c.form || got.Sure != c.sure || got.Replaces != c.replaces {
			t.Errorf("%s at %q: got %+v", c.history, c.version, got)
		}
	}
}

// The counts were made apart from the generator, from the Go SDK of this release.
func TestCountsOfOneRelease(t *testing.T) {
	counts := map[Form]int{}
	for _, r := range rows() {
		for i, release := range r.releases {
			if release.String() == "6.83.4" {
				counts[formOf(r.history[i])]++
			}
		}
	}
	if counts[Map] != 757 || counts[GroupList] != 1 || counts[Other] != 1 {
		t.Errorf("got %d maps, %d group lists and %d others", counts[Map], counts[GroupList], counts[Other])
	}
}
