package checktest_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/property"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/check/checktest"
)

var encrypted = check.Policy{Name: "encrypted", Level: check.Mandatory, Checks: check.Checks{
	Resource: func(pass *check.Pass, resource *check.Resource) {
		if on, _ := resource.Input("encrypted").Bool(); pass.Known(resource, resource.Input("encrypted")) && !on {
			pass.Report(check.Finding{Rule: "plain", Fault: "it is not encrypted"})
		}
	},
	Remediate: func(_ *check.Pass, resource *check.Resource) (property.Map, bool) {
		return resource.Inputs.Set("encrypted", property.New(true)), resource.Input("encrypted").Absent()
	},
}}

func volumes() []*check.Resource {
	return []*check.Resource{
		checktest.Resource("aws:ebs/volume:Volume", "data", nil),
		checktest.Resource("aws:ebs/volume:Volume", "later", checktest.Props{"encrypted": checktest.Unknown()}),
	}
}

func ExampleRun() {
	outcome, err := checktest.Run(encrypted, checktest.Case{Resources: volumes()})
	if err != nil {
		panic(err)
	}
	fmt.Println(strings.Join(outcome.Lines(), "\n"))
	// Output:
	// data mandatory: it is not encrypted
	// later unchecked: encrypted: the value is not known yet
}

func TestTheResourceCheckSeesTheRemediation(t *testing.T) {
	outcome := checktest.Expect(t, encrypted, checktest.Case{Settings: `{"enforcementLevel": "remediate"}`, Resources: volumes()}, "later unchecked")
	if len(outcome.Remediated) != 1 || !outcome.Remediated["data"].Get("encrypted").AsBool() {
		t.Errorf("got %v", outcome.Remediated)
	}
}

type recorder struct {
	testing.TB
	failures []string
}

func (r *recorder) Errorf(format string, args ...any) {
	r.failures = append(r.failures, fmt.Sprintf(format, args...))
}

func TestExpectFailsOnMissingAndSurplusLines(t *testing.T) {
	got := &recorder{TB: t}
	checktest.Expect(got, encrypted, checktest.Case{Resources: volumes()}, "data mandatory: not encrypted", "data mandatory: not encrypted")
	if want := []string{"missing: data mandatory: not encrypted", "surplus: later unchecked: encrypted: the value is not known yet"}; !slices.Equal(got.failures, want) {
		t.Errorf("got %q", got.failures)
	}
}

func TestAVagueWantLeavesALineForAnExactOne(t *testing.T) {
	twice := check.Policy{Name: "twice", Checks: check.Checks{Resource: func(pass *check.Pass, _ *check.Resource) {
		pass.Report(check.Finding{Fault: "fault one"})
		pass.Report(check.Finding{Fault: "fault two"})
	}}}
	checktest.Expect(t, twice, checktest.Case{Resources: volumes()[:1]}, "data advisory: fault", "data advisory: one")
}

func TestRunRefuses(t *testing.T) {
	fragile := check.Policy{Name: "fragile", Checks: check.Checks{Resource: func(_ *check.Pass, r *check.Resource) { r.Inputs.Get("size").AsNumber() }}}
	for settings, want := range map[string]string{
		`{"exlude": []}`:               `did you mean "exclude"?`,
		`[]`:                           "must be a JSON object",
		`{"enforcementLevel": "loud"}`: "not an enforcement level",
		``:                             "panicked in checktest_test.TestRunRefuses.func1 (checktest_test.go:",
	} {
		if _, err := checktest.Run(fragile, checktest.Case{Settings: settings, Resources: volumes()}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", settings, err)
		}
	}
}
