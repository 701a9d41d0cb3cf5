package bootrules

import (
	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/boot/placeholder"
)

var userDataPlaceholder = check.Policy{
	Name:        "user-data-placeholder",
	Description: "User data must not hold a template slot that was never filled.",
	Details: "It knows `<NAME>`, `{{ name }}`, `${name}`, `__NAME__`, `%%NAME%%` and `@@NAME@@`, cloud-init's Jinja variables without the " +
		"`## template: jinja` line, Go's `%!s(MISSING)` and `<no value>`, JavaScript's `[object Object]`, and Terraform's `$$name` and `%{ if }`.\n\n" +
		"A slot is certain where nothing could expand it: in a cluster's values, labels and taints, in the arguments of the bootstrap " +
		"script, or where it breaks the syntax. Elsewhere it is likely. Comments, text that is only printed, markup, Go templates, shell variables " +
		"that may be set, and slots that the user data itself replaces at boot are passed over.",
	RemediationSteps: "Fill every slot before deploying. Plumbline's template builder fills one from Outputs, and fails on a slot that is left.",
	Severity:         check.High,
	Level:            check.Mandatory,
	Checks:           check.Checks{Resource: eachDocument(checkPlaceholders)},
}

func checkPlaceholders(pass *check.Pass, data userData) {
	for _, part := range data.Parts {
		for _, found := range placeholder.Find(part) {
			finding := found.Rule("unfilled-slot", found.Text).Finding("slot "+found.Quoted()+" was never filled", "the instance will get it as it stands", "fill it in the program")
			switch found.Style {
			case placeholder.Dollar:
				finding.Effect = "nothing on the instance will give it a value"
			case placeholder.Escaped:
				finding.Fault, finding.Effect, finding.Fix = found.Quoted()+" is still escaped for a template", "to the shell, $$ is its process id", "write one $, or \\$ to keep it as text"
			case placeholder.InstanceData:
				finding.Effect, finding.Fix = "cloud-init renders Jinja only on request", "make `## template: jinja` the first line"
			case placeholder.Formatter:
				finding.Fault, finding.Fix = found.Quoted()+" was left by a format or a template that lacked its value", formatterFix(found.Text)
			}
			finding.Likely = found.Likely
			pass.Report(finding)
		}
	}
}

// formatterFix is in the language that leaves the text.
func formatterFix(left string) string {
	switch left {
	case "[object Promise]":
		return "await the value, or use pulumi.interpolate"
	case "[object Object]":
		return "pass one of its fields, or JSON.stringify it"
	case "<no value>":
		return "give the template that value"
	}
	return "give the format a value for each verb, and write a literal % as %%"
}
