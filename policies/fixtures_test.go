package policies_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/dev/fixture"
	"github.com/plumbline-iac/plumbline/policies"
)

func load(t testing.TB, policy string) []fixture.Fixture {
	t.Helper()
	fixtures, err := fixture.LoadPolicy("testdata", policy)
	if err != nil {
		t.Fatal(err)
	}
	return fixtures
}

func run(t testing.TB, f fixture.Fixture, stack []*check.Resource) check.Result {
	t.Helper()
	result, err := f.Run(policies.All(), stack)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// Every fixture meets the whole pack, so a second finding for one fault fails as a missing one does.
func TestFixtures(t *testing.T) {
	for _, policy := range policies.All() {
		fixtures := load(t, policy.Name)
		if !slices.ContainsFunc(fixtures, func(f fixture.Fixture) bool { return len(f.Want) == 0 }) {
			t.Errorf("%s has no clean fixture", policy.Name)
		}
		for _, f := range fixtures {
			t.Run(policy.Name+"/"+f.Name, func(t *testing.T) {
				result := run(t, f, f.Stack())
				for _, finding := range result.Findings {
					if finding.Rule == "" && finding.Policy == policy.Name {
						t.Logf("no Rule identifies this in a baseline: %s", finding.Message())
					}
				}
				compare(t, policy.Name, f.Want, result.Findings)
				compareUnchecked(t, policy.Name, f.Unchecked, result.Unchecked)
			})
		}
	}
}

func compare(t *testing.T, policy string, wanted []string, findings []check.Finding) {
	t.Helper()
	label := func(f check.Finding) string {
		return strings.TrimSuffix(fmt.Sprintf("%s %s %s", f.URN[strings.LastIndex(f.URN, ":")+1:], f.Level, f.Policy), " "+policy)
	}
	for _, want := range wanted {
		head, words, _ := strings.Cut(want, ": ")
		at := slices.IndexFunc(findings, func(f check.Finding) bool { return label(f) == head && strings.Contains(f.Message(), words) })
		if at < 0 {
			t.Errorf("missing %s", want)
			continue
		}
		findings = slices.Delete(findings, at, at+1)
	}
	for _, f := range findings {
		t.Errorf("surplus %s: %s", label(f), f.Message())
	}
}

// compareUnchecked holds the file's own policy to its list. Others pass on what they cannot read in their own files.
func compareUnchecked(t *testing.T, policy string, wanted []string, unchecked []check.Unchecked) {
	t.Helper()
	unchecked = slices.DeleteFunc(unchecked, func(u check.Unchecked) bool { return u.Policy != policy })
	for _, words := range wanted {
		at := slices.IndexFunc(unchecked, func(u check.Unchecked) bool { return strings.Contains(u.Message(), words) })
		if at < 0 {
			t.Errorf("missing unchecked: %s", words)
			continue
		}
		unchecked = slices.Delete(unchecked, at, at+1)
	}
	for _, u := range unchecked {
		t.Logf("surplus unchecked: %s", u.Message())
	}
}
