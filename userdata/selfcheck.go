package userdata

import (
	"errors"
	"slices"
	"strings"

	"github.com/plumbline-iac/plumbline/internal/base/printable"
	"github.com/plumbline-iac/plumbline/internal/gosdk/resolve"
	"github.com/plumbline-iac/plumbline/internal/rules/bootrules"
	"github.com/plumbline-iac/plumbline/internal/rules/probe"
)

// decidedByPart names the policies whose findings stand whatever is added to the user data.
var decidedByPart = []string{"unresolved-output", "user-data-secrets", "user-data-size", "user-data-syntax"}

// selfCheck returns the pack's certain findings on the user data as an error.
func selfCheck(data string, target probe.Target, scope *resolve.Scope) error {
	var faults []string
	for _, finding := range probe.UserData(bootrules.All(), []byte(data), scope.Secret, target).Findings {
		if finding.Likely || scope.Unknown && !slices.Contains(decidedByPart, finding.Policy) {
			continue
		}
		fault := finding.Message() + " (" + finding.Policy + ")"
		if finding.Excerpt != "" && !scope.Secret {
			fault += "\n    " + printable.Line(finding.Excerpt)
		}
		faults = append(faults, fault)
	}
	if len(faults) == 0 {
		return nil
	}
	return errors.New(strings.Join(faults, "\n"))
}
