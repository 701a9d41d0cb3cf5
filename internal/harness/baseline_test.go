package harness_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/check/checktest"
	"github.com/plumbline-iac/plumbline/internal/harness"
)

// Users' configs hold these strings.
func TestTheStoredFormOfAFault(t *testing.T) {
	for finding, want := range map[check.Finding]string{
		{Path: "tags", Rule: "missing-key", Key: check.Keys("Env", "Cost Center")}:            "tags: missing-key Env|tags: missing-key Cost Center",
		{Path: "userData", Rule: "syntax", Part: 2, Line: 7, Fault: "any words", Fix: "more"}: "userData: syntax",
		{Path: "tagSpecifications[12].tags", Key: "Env"}:                                      "tagSpecifications[].tags: Env",
		{Rule: "r", Key: strings.Repeat("k", 129)}:                                            "r #9094034fb2d0",
		{Path: "port", Fault: "22 is open on line 3"}:                                         "port: #2e1f5e06459d",
		{Path: "port", Fault: "22 is open on line 40", Fix: "close it"}:                       "port: #2e1f5e06459d",
		{Rule: harness.PanicRule}:                                                             "",
	} {
		if got := strings.Join(harness.Faults(finding), "|"); got != want {
			t.Errorf("%+v: got %s", finding, got)
		}
	}
}

var vpc = checktest.Resource("aws:ec2/vpc:Vpc", "main", nil)

// reporting returns a policy that reports the findings from one of its checks.
func reporting(inStack bool, findings ...check.Finding) check.Policy {
	report := func(pass *check.Pass) {
		for _, finding := range findings {
			finding.URN = vpc.URN
			pass.Report(finding)
		}
	}
	checks := check.Checks{Resource: func(pass *check.Pass, _ *check.Resource) { report(pass) }}
	if inStack {
		checks = check.Checks{Stack: func(pass *check.Pass, _ *check.Stack) { report(pass) }}
	}
	return check.Policy{Name: "p", Level: check.Mandatory, Checks: checks}
}

func baselined(t *testing.T, old ...check.Finding) checktest.Case {
	t.Helper()
	faults := []string{}
	for _, finding := range old {
		faults = append(faults, harness.Faults(finding)...)
	}
	settings, err := json.Marshal(map[string]harness.Baseline{"baseline": {vpc.URN: faults}})
	if err != nil {
		t.Fatal(err)
	}
	return checktest.Case{Settings: string(settings), Resources: []*check.Resource{vpc}}
}

func TestOnlyNewFaultsBlock(t *testing.T) {
	const old, blocks = "main advisory: (in the baseline)", "main mandatory"
	missing := func(keys ...string) check.Finding {
		return check.Finding{Path: "tags", Rule: "missing-key", Key: check.Keys(keys...), Fault: fmt.Sprint("missing ", keys)}
	}
	syntax := func(line int) check.Finding { return check.Finding{Path: "userData", Rule: "syntax", Line: line} }
	unnamed := func(fault string) check.Finding { return check.Finding{Fault: fault} }
	for name, c := range map[string]struct {
		before check.Finding
		after  []check.Finding
		want   []string
	}{
		"one of two keys is mended": {missing("A", "B"), []check.Finding{missing("B")}, []string{old}},
		"another key goes":          {missing("A"), []check.Finding{missing("A", "B")}, []string{blocks + `: (not in the baseline: "B")`}},
		"keys are swapped":          {missing("A"), []check.Finding{missing("B")}, []string{blocks}},
		"a line moves":              {syntax(3), []check.Finding{syntax(9)}, []string{old}},
		"a fault is repeated":       {syntax(3), []check.Finding{syntax(3), syntax(9)}, []string{old, blocks}},
		"a fault is reached twice":  {syntax(3), []check.Finding{syntax(3), syntax(3)}, []string{old}},
		"no rule is named":          {unnamed("22 is open"), []check.Finding{unnamed("80 is open"), unnamed("22 is open")}, []string{blocks + ": 80", old}},
		"a policy claims it":        {syntax(3), []check.Finding{{Fault: "x", Baselined: true}}, []string{blocks}},
	} {
		t.Run(name, func(t *testing.T) {
			checktest.Expect(t, reporting(false, c.after...), baselined(t, c.before), c.want...)
			checktest.Expect(t, reporting(true, c.after...), baselined(t, c.before), c.want...)
		})
	}
}

func TestOnlyLikelyAndNonBlockingLowerALevel(t *testing.T) {
	policy := reporting(false, check.Finding{Fault: "a", Likely: true}, check.Finding{Fault: "b", NonBlocking: true}, check.Finding{Fault: "c", Level: check.Advisory})
	checktest.Expect(t, policy, baselined(t), "main advisory: a", "main advisory: b", "main mandatory: c")
}

func TestOldFaultsCannotCrowdOutANewOne(t *testing.T) {
	var findings []check.Finding
	for i := range 200 {
		findings = append(findings, check.Finding{Fault: fmt.Sprint("fault ", i)})
	}
	policy := reporting(false, findings...)
	want := append(slices.Repeat([]string{"main advisory"}, 59), "main advisory: are left out", "main mandatory: fault 199")
	checktest.Expect(t, policy, baselined(t, findings[:199]...), want...)

	runner, err := harness.NewRunner([]check.Policy{policy}, nil)
	if err != nil {
		t.Fatal(err)
	}
	if got := len(runner.Unabridged().Resource(check.Deployment{}, vpc).Findings); got != len(findings) {
		t.Errorf("an unabridged runner gave %d findings", got)
	}
}

func TestAPolicyKeepsItsOwnSettingNamedBaseline(t *testing.T) {
	policy := check.Policy{Name: "p", Settings: []check.Setting{{Name: "baseline", Schema: `{"type":"string"}`}}}
	policy.Configure = func(config check.Config) (check.Checks, error) {
		var settings struct{ Baseline string }
		err := config.Decode(&settings)
		return reporting(false, check.Finding{Fault: settings.Baseline}).Checks, err
	}
	checktest.Expect(t, policy, checktest.Case{Settings: `{"baseline": "cis"}`, Resources: []*check.Resource{vpc}}, "main advisory: cis")
}
