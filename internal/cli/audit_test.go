package cli_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/base/prop"
)

const thing = "acme:index:Thing"

// acme is an organisation's pack with none of Plumbline's policies. A resource's `fault` input is its finding.
var acme = check.Pack{Name: "acme", Version: "1.2.3", Policies: []check.Policy{
	{Name: "no-faults", Description: "Has no fault.", Level: check.Mandatory, Checks: check.Checks{
		Resource: func(pass *check.Pass, r *check.Resource) {
			inputs := prop.Root(r.Inputs)
			if fault := inputs.Get("fault"); fault.Unknown() {
				pass.Unchecked(r, fault.Path(), fault.WhyUnknown())
			} else if fault.Set() {
				pass.Report(check.Finding{
					Path: "script", Line: 7, Column: 3, Excerpt: "  " + fault.Str(), Fault: fault.Str(), Likely: inputs.Get("likely").Set(),
				})
			}
		},
	}},
	{Name: "small-stack", Level: check.Disabled, Checks: check.Checks{
		Stack: func(pass *check.Pass, s *check.Stack) {
			pass.Report(check.Finding{Fault: fmt.Sprintf("%d resources", len(s.Resources))})
		},
	}},
}}

var faulty = export(
	resource(thing, "bad", `{"fault": "broken"}`),
	resource(thing, "doubtful", `{"fault": "odd", "likely": true}`),
	resource(thing, "hidden", `{"fault": `+encrypted+`}`),
	resource(thing, "fine", `{}`),
	resource(thing, "only-read", `{"fault": "not ours"}`, `"external": true`),
)

type auditJSON struct {
	Findings, Excepted []struct{ Policy, Level, URN, Path, Message string }
	UnusedExceptions   []struct {
		Policies      []string
		Target, Cause string
	}
	Errors []struct{ File string }
}

func TestAuditText(t *testing.T) {
	inFolder(t, map[string]string{"prod.json": faulty, "dev.json": strings.ReplaceAll(export(resource(thing, "fine", `{}`)), ":prod:", ":dev:")})
	const want = `shop/prod  prod.json

  bad  urn:pulumi:prod::shop::acme:index:Thing::bad
    mandatory  no-faults  script, line 7: broken
      7 |   broken
        |   ^

  doubtful  urn:pulumi:prod::shop::acme:index:Thing::doubtful
    advisory (likely)  no-faults  script, line 7: odd
      7 |   odd
        |   ^

  1 value unchecked: the value is an encrypted secret

Stack      Resources  Mandatory  Advisory  Excepted  Unchecked  Tag coverage
shop/dev           1          0         0         0          0             -
shop/prod          5          1         1         0          1             -
Total              6          1         1         0          1             -
Tag coverage: taggable resources that have any tag.

1 mandatory and 1 advisory finding, 1 value unchecked in 2 stacks.
`
	if got := run(acme, "", "audit", ".").expect(t, 1); got.stdout != want || got.stderr != "" {
		t.Errorf("got:\n%s%s", got.stdout, got.stderr)
	}
	run(acme, faulty, "audit", "--verbose", "-").expect(t, 1, "standard input", "unchecked  no-faults  fault: ", "::hidden")
}

func TestAuditLevels(t *testing.T) {
	inFolder(t, map[string]string{"advisory.json": `{"all": "advisory"}`, "off.json": `{"no-faults": "disabled"}`})
	got := decode[auditJSON](t, run(acme, faulty, "audit", "--config", "advisory.json", "--format", "JSON", "-").expect(t, 0))
	if len(got.Findings) != 3 || got.Findings[0].URN != urnOf("pulumi:pulumi:Stack", "shop-prod") || got.Findings[0].Message != "5 resources" {
		t.Errorf("got %+v", got.Findings)
	}
	run(acme, faulty, "audit", "--config", "off.json", "--format", "json", "-").expect(t, 0, `"findings": []`)
}

func TestUnreadableFileHidesNothing(t *testing.T) {
	inFolder(t, map[string]string{"prod.json": faulty, "cut.json": faulty[:80], "package.json": "{}", "policy.json": "{}"})
	for _, format := range []string{"text", "json", "sarif", "markdown"} {
		run(acme, "", "audit", "--config", "policy.json", "--format", format, ".").
			expect(t, 2, "line 7: broken", "error: cut.json: it ends in the middle", "note: skipped package.json").lacks(t, "policy.json")
	}
}

func TestMistakesInTheCommand(t *testing.T) {
	inFolder(t, map[string]string{"typo.json": `{"no-fault": "advisory", "small-stack": {"exlude": []}}`})
	for args, want := range map[string]string{
		"adit":                        `did you mean "audit"?`,
		"audit":                       "or - for standard input",
		"audit --format jsno -":       "use one of text, json, sarif, markdown",
		"audit --write-exceptions -":  "writes to the --config file",
		"audit --reason why -":        "goes with --write-exceptions",
		"audit --config nothing -":    "open nothing",
		"audit --config typo.json -":  `typo.json: unknown policy "no-fault"; did you mean "no-faults"?`,
		"audit -c typo.json -":        `typo.json: small-stack: unknown key "exlude"`,
		"audit --no-such-flag thing ": "see acme audit --help",
	} {
		if got := run(acme, faulty, strings.Fields(args)...).expect(t, 2, want); got.stdout != "" {
			t.Errorf("%s wrote to standard output: %s", args, got.stdout)
		}
	}
}

func TestVersionAndCompletion(t *testing.T) {
	run(acme, "", "--version").expect(t, 0, "acme 1.2.3\n")
	run(acme, "").expect(t, 0, "audit", "Exit status")
	run(acme, "", "completion", "bash").expect(t, 0, "__start_acme")
	run(acme, "", "__complete", "audit", "--format", "").expect(t, 0, "sarif\n")
}

func TestWriteExceptions(t *testing.T) {
	inFolder(t, map[string]string{
		"prod.json": faulty, "cut.json": faulty[:80],
		"dev.json": strings.ReplaceAll(faulty, ":prod:", ":dev:"),
		"new.json": export(resource(thing, "bad", `{"fault": "broken"}`), resource(thing, "newer", `{"fault": "broken"}`)),
	})
	write := func(files ...string) outcome {
		return run(acme, "", append([]string{"audit", "--config", "policy.json", "--write-exceptions", "--reason", "OPS-1"}, files...)...)
	}
	write("prod.json").expect(t, 0, "excepted 1 finding in policy.json", "1 unchecked value got no exception")
	first := readFile(t, "policy.json")
	if strings.Contains(first, "doubtful") {
		t.Errorf("a likely finding was excepted:\n%s", first)
	}
	write("prod.json").expect(t, 0, "was not written")
	if again := readFile(t, "policy.json"); again != first {
		t.Errorf("a second run made it:\n%s", again)
	}
	write("dev.json", "cut.json").expect(t, 2, "excepted 1 finding", "run this again")

	run(acme, "", "audit", "--config", "policy.json", "--verbose", "prod.json", "dev.json").expect(t, 0, "2 excepted", "baseline: OPS-1").
		lacks(t, "match nothing")
	got := decode[auditJSON](t, run(acme, "", "audit", "--config", "policy.json", "--format", "json", "new.json").expect(t, 1))
	if len(got.Findings) != 1 || got.Findings[0].URN != urnOf(thing, "newer") || len(got.Excepted) != 1 {
		t.Errorf("got %+v", got)
	}
}

func TestFailedWriteKeepsTheReport(t *testing.T) {
	inFolder(t, nil)
	run(acme, faulty, "audit", "--config", "no/folder.json", "--write-exceptions", "-").expect(t, 2, "were not written", "mandatory  no-faults")
}

func TestUnusedExceptions(t *testing.T) {
	elsewhere := "urn:pulumi:dev::shop::" + thing + "::bad"
	inFolder(t, map[string]string{"policy.json": fmt.Sprintf(`{"version": 2, "exceptions": {"old": {"reason": "r", "match": [
		{"policies": ["no-faults"], "targets": [%q, %q, %q, %q]},
		{"policies": ["no-faults", "small-stack", "no-fualts"], "targets": [%q]}]}}}`,
		urnOf(thing, "fine"), urnOf(thing, "gone"), urnOf(thing, "hidden"), elsewhere, urnOf(thing, "bad"))})
	var got []string
	for _, unused := range decode[auditJSON](t, run(acme, faulty, "audit", "-c", "policy.json", "--format", "json", "-")).UnusedExceptions {
		got = append(got, unused.Cause+" "+unused.Policies[0]+" "+unused.Target[strings.LastIndex(unused.Target, ":")+1:])
	}
	want := []string{
		"no-finding no-faults fine", "no-resource no-faults gone", "not-checked no-faults hidden", "not-audited no-faults bad",
		"unknown-policy no-fualts ", "no-finding small-stack ",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	run(acme, faulty, "audit", "-c", "policy.json", "-").expect(t, 0, `did you mean "no-faults"?`, "old: 1 target outside the audited state")
}

func TestUsersTextStaysText(t *testing.T) {
	const name = "a\x1b[2J\n# @team `b` | <img>"
	state := strings.ReplaceAll(export(resource(thing, name, `{"fault": "[x](https://example.com)"}`)), "::shop::", "::s|p::")
	run(acme, state, "audit", "-").expect(t, 1, `a\x1b[2J\n# @team`).lacks(t, "\x1b")
	run(acme, state, "audit", "--format", "sarif", "-").expect(t, 1).lacks(t, "\x1b", "x](")
	run(acme, state, "audit", "--format", "markdown", "-").
		expect(t, 1, "`` a\\x1b[2J\\n# @team `b` | <img> ``", "| `s\\|p/prod` |", "`script, line 7: [x](https://example.com)`").lacks(t, "\x1b")
	run(acme, "", "audit", name).expect(t, 2).lacks(t, "\x1b")
}

func TestMarkdownFitsAComment(t *testing.T) {
	var stacks strings.Builder
	for i := range 1000 {
		stacks.WriteString(strings.ReplaceAll(faulty, ":prod:", fmt.Sprintf(":prod%d:", i)))
	}
	got := run(acme, stacks.String(), "audit", "--format", "markdown", "-").expect(t, 1, "| Total | 5000 | 1000 |", "more stacks", "no room for")
	if got.lacks(t, "**advisory"); len(got.stdout) > 65_536 {
		t.Errorf("the comment has %d bytes", len(got.stdout))
	}
}

func TestManyResourcesKeepTheirOrder(t *testing.T) {
	resources := make([]string, 1000)
	for i := range resources {
		resources[i] = resource(thing, fmt.Sprint(i), `{"fault": "broken"}`)
	}
	findings := decode[auditJSON](t, run(acme, export(resources...), "audit", "--format", "json", "-")).Findings
	for i := range resources {
		if len(findings) != len(resources) || findings[i].URN != urnOf(thing, fmt.Sprint(i)) {
			t.Fatalf("got %d findings, and number %d is out of place", len(findings), i)
		}
	}
}

func TestTagCoverage(t *testing.T) {
	inFolder(t, map[string]string{
		"none.json":     `{}`,
		"required.json": `{"required-tags": {"keys": ["Owner"], "exclude": ["*::bare"]}, "auto-tag": {"tags": {"Team": "a"}}}`,
		"auto.json":     `{"auto-tag": {"tags": {"Team": "a"}}}`,
	})
	state := export(
		resource("pulumi:providers:aws", "p", `{"defaultTags": "{\"tags\": {\"Owner\": \"a\"}}"}`),
		resource(vpcType, "by-default", `{}`, `"provider": "`+urnOf("pulumi:providers:aws", "p")+`::id"`),
		resource(vpcType, "other-key", `{"tags": {"Team": "a"}}`),
		resource(vpcType, "bare", `{}`),
		resource(vpcType, "hidden", `{"tags": `+encrypted+`}`),
		resource("aws:ec2/route:Route", "untaggable", `{}`),
	)
	run(plumbline(), state, "audit", "-c", "none.json", "-").expect(t, 0, "2/3 (66%)", "have any tag.")
	run(plumbline(), state, "audit", "-c", "required.json", "-").expect(t, 1, "1/2 (50%)", "have Owner.")
	run(plumbline(), state, "audit", "-c", "auto.json", "-").expect(t, 0, "1/3 (33%)", "have Team.")
}
