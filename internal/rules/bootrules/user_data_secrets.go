package bootrules

import (
	"slices"
	"strings"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/base/credential"
	"github.com/plumbline-iac/plumbline/internal/base/unwrap"
	"github.com/plumbline-iac/plumbline/internal/boot"
)

var userDataSecrets = check.Policy{
	Name:        "user-data-secrets",
	Description: "User data must not hold credentials.",
	Details: "Any process on the instance, and anyone who may describe it or its template, can read user data. Marking the input secret " +
		"protects only Pulumi's state.\n\n" +
		"It looks under base64 and gzip too. AWS secret keys, private keys and tokens with a known prefix are certain. An access key id " +
		"alone, a password in a URL, and a literal assigned to a name such as `PASSWORD` are likely. A finding never shows the credential.",
	RemediationSteps: "Rotate the credential. Use the instance's IAM role, and fetch other secrets at boot from Secrets Manager or Parameter Store.",
	Severity:         check.Critical,
	Level:            check.Mandatory,
	Checks:           check.Checks{Resource: eachDocument(checkSecrets)},
}

func checkSecrets(pass *check.Pass, data userData) {
	parts := data.Parts
	if !data.MIME.Whole() {
		parts = []*boot.Part{data.Whole()}
	}
	// The pass cuts a flood short, and says so. This only spares the work of wording more than it would keep.
	const mostWorded = 100
	worded := map[bool]int{}
	for _, part := range parts {
		report := func(offset int, match credential.Match, where string) {
			if worded[match.Certain]++; worded[match.Certain] > mostWorded {
				return
			}
			finding := part.AtOffset(offset).Rule("credential", match.Kind).Finding("it holds "+match.Kind+where, "anyone who can describe the instance can read it",
				"rotate it, and fetch it at boot or use the instance's role")
			finding.Excerpt, finding.Likely = "", !match.Certain
			pass.Report(finding)
		}
		for _, match := range credentialsIn(part.Body) {
			report(match.Start, match, "")
		}
		for offset, decoded := range unwrap.Embedded(part.Body) {
			if matches := credentialsIn(decoded); len(matches) > 0 {
				report(offset, matches[max(0, slices.IndexFunc(matches, func(m credential.Match) bool { return m.Certain }))], " under base64")
			}
		}
	}
}

// credentialsIn takes a key id and its secret for one fault, and passes over guesses in comments.
func credentialsIn(text string) []credential.Match {
	matches := credential.Find(text)
	hasSecretKey := slices.ContainsFunc(matches, func(m credential.Match) bool { return m.Kind == credential.AWSSecretKey })
	return slices.DeleteFunc(matches, func(m credential.Match) bool {
		before := text[max(0, m.Start-200):m.Start]
		line := before[strings.LastIndexByte(before, '\n')+1:]
		return m.Kind == credential.AWSKeyID && hasSecretKey || !m.Certain && m.Kind != credential.AWSKeyID && strings.HasPrefix(strings.TrimSpace(line), "#")
	})
}
