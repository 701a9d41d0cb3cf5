// Package manual words a policy's reference page, for `plumbline explain` and the docs alike.
package manual

import (
	"fmt"
	"strings"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/harness"
)

// Page returns a policy's page in Markdown.
func Page(policy check.Policy) string {
	var page strings.Builder
	fmt.Fprintf(&page, "# %s\n\n%s\n\nDefault level: %s.", policy.Name, policy.Description, harness.DefaultLevel(policy))
	if policy.Severity != "" {
		fmt.Fprintf(&page, " Severity: %s.", policy.Severity)
	}
	if policy.Details != "" {
		fmt.Fprintf(&page, "\n\n%s", policy.Details)
	}
	if policy.RemediationSteps != "" {
		fmt.Fprintf(&page, "\n\n## To fix\n\n%s", policy.RemediationSteps)
	}
	page.WriteString("\n\n## Settings\n\n")
	for _, setting := range harness.SettingsOf(policy) {
		fmt.Fprintf(&page, "- `%s`: %s\n", setting.Name, setting.Description)
	}
	return page.String()
}
