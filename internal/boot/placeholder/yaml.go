package placeholder

import (
	"slices"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/boot"
)

// YAMLFault returns the finding for a part whose YAML does not parse, unless an unfilled slot explains that. Messages
// call the part by subject.
func YAMLFault(part *boot.Part, subject, effect string) []check.Finding {
	switch err := part.YAML().Err; {
	case err == nil:
	case err.Limit:
		return []check.Finding{part.At(1, 0).Rule("not-checked").Likely(subject+" is not checked: "+err.Text, "", "write it out plainly")}
	case !slices.ContainsFunc(Find(part), func(s Slot) bool { return !s.Likely }):
		fault := subject + " is not valid YAML"
		if err.JSON {
			fault = subject + " starts with {, but is not valid JSON"
		}
		finding := part.At(err.Line, 0).Rule("invalid-yaml").Finding(fault+part.Document.Detail(err.Text), effect, err.Fix)
		finding.Likely = err.Unsure
		return []check.Finding{finding}
	}
	return nil
}
