package harness

import (
	"fmt"
	"path"
	"reflect"
	"runtime"
	"strings"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/base/credential"
	"github.com/plumbline-iac/plumbline/internal/base/printable"
)

const (
	// excerptLength is enough to recognise a line, and cuts a certificate short.
	excerptLength = 120
	// maxFindings, for one policy on one resource, covers a fault in each of its 50 tags.
	maxFindings = 60
	leftOut     = " (further findings of this policy on this resource are left out)"
)

// PanicRule is the Rule of the finding that a panic becomes. No baseline holds it.
const PanicRule = "policy-panicked"

// subject returns the URN that a report belongs on, and false for an excluded resource.
type subject func(urn string) (string, bool)

// collect adds what a check reported to a result, as users may see it.
func (r *Runner) collect(result *check.Result, policy *active, reported check.Result, subjectOf subject) {
	for _, unchecked := range reported.Unchecked {
		if urn, wanted := subjectOf(unchecked.URN); wanted {
			result.Unchecked = append(result.Unchecked, check.Unchecked{
				Policy: policy.name, URN: urn, Path: credential.Redact(unchecked.Path), Reason: credential.Redact(unchecked.Reason),
			})
		}
	}
	if len(reported.Findings) == 0 {
		return
	}
	// Counted by level, so that advisory findings cannot crowd out one that blocks.
	type tally struct {
		urn   string
		level check.Level
	}
	shown, seen, old := map[tally]int{}, map[check.Finding]bool{}, ledger{baseline: policy.baseline}
	for _, finding := range reported.Findings {
		var wanted bool
		if finding.URN, wanted = subjectOf(finding.URN); !wanted {
			continue
		}
		finding.Policy, finding.Level, finding.Baselined = policy.name, check.Mandatory, false
		if finding.Likely || finding.NonBlocking || policy.level == check.Advisory {
			finding.Level = check.Advisory
		}
		// Groups that share a template reach the same fault in it.
		if finding = redacted(finding); seen[finding] {
			continue
		}
		seen[finding] = true
		old.settle(&finding)
		if key := (tally{finding.URN, finding.Level}); !r.unabridged {
			if shown[key]++; shown[key] > maxFindings {
				continue
			} else if shown[key] == maxFindings {
				finding.Fault += leftOut
			}
		}
		result.Findings = append(result.Findings, finding)
	}
}

func redacted(finding check.Finding) check.Finding {
	for _, text := range []*string{&finding.Path, &finding.Fault, &finding.Effect, &finding.Fix, &finding.Key, &finding.Excerpt} {
		if *text != "" {
			*text = credential.Redact(*text)
		}
	}
	finding.Excerpt = printable.Line(printable.Shorten(finding.Excerpt, excerptLength))
	return finding
}

// guard must be deferred. It turns a panic into a finding, which is advisory, since a fault in a policy is no reason to
// stop a deployment.
func guard[F any](pass *check.Pass, policy *active, function F) {
	value := recover()
	if value == nil {
		return
	}
	// Only the runtime's own words are shown: any other panic value could hold a secret.
	cause := fmt.Sprintf("a %T", value)
	if runtimeError, ok := value.(runtime.Error); ok {
		cause = runtimeError.Error()
	}
	author := packageOf(runtime.FuncForPC(reflect.ValueOf(function).Pointer()).Name())
	pass.Report(check.Finding{
		Rule:   PanicRule,
		Fault:  fmt.Sprintf("policy %s panicked%s with %s", policy.name, panicSite(author), cause),
		Effect: "its check did not finish",
		Fix:    "report this to the policy's authors",
		Likely: true,
	})
}

// panicSite names the innermost line of the author's package, which called whatever library panicked.
func panicSite(author string) string {
	callers := make([]uintptr, 256)
	frames := runtime.CallersFrames(callers[:runtime.Callers(3, callers)])
	for more := true; more; {
		var frame runtime.Frame
		if frame, more = frames.Next(); packageOf(frame.Function) == author {
			return fmt.Sprintf(" in %s (%s:%d)", path.Base(frame.Function), path.Base(frame.File), frame.Line)
		}
	}
	return ""
}

func packageOf(function string) string {
	folder, name := path.Split(function)
	name, _, _ = strings.Cut(name, ".")
	return folder + name
}
