package rig

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/auto"
	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"
	"github.com/pulumi/pulumi/sdk/v3/go/common/diag/colors"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/urn"
)

// Result is what the engine reported for a preview, an update or an analysis.
type Result struct {
	// Err is nil if the operation succeeded.
	Err error
	// Text is what the CLI printed.
	Text string
	// Violations are the policy findings, of every level.
	Violations []Violation
	// Remediations hold each remediated resource's inputs, before and after.
	Remediations []apitype.PolicyRemediationEvent
	// Diagnostics are the messages of the program, the providers and the engine.
	Diagnostics []Diagnostic
	// Steps has an entry for each operation on a resource, "same" included.
	Steps []apitype.StepEventMetadata
	// Outputs are the stack's outputs, after an update.
	Outputs auto.OutputMap
	// Events are all of the engine's events.
	Events []apitype.EngineEvent

	t T
}

// Violation is a finding as the engine reports it.
type Violation struct {
	Policy string
	// Level is "advisory" or "mandatory".
	Level string
	URN   string
	// Resource is the name at the end of the URN.
	Resource string
	Message  string
}

func (v Violation) String() string {
	return fmt.Sprintf("[%s] %s on %s: %s", v.Level, v.Policy, v.Resource, v.Message)
}

// Diagnostic is a message for the user.
type Diagnostic struct {
	// Severity is "info", "info#err", "warning" or "error".
	Severity string
	// Resource is the resource's name, if the message is about one.
	Resource string
	Message  string
}

func (r *Result) add(event apitype.EngineEvent) {
	r.Events = append(r.Events, event)
	switch {
	case event.PolicyEvent != nil:
		e := event.PolicyEvent
		r.Violations = append(r.Violations, Violation{
			Policy: e.PolicyName, Level: e.EnforcementLevel, URN: e.ResourceURN, Resource: Name(e.ResourceURN), Message: plain(e.Message),
		})
	case event.PolicyRemediationEvent != nil:
		r.Remediations = append(r.Remediations, *event.PolicyRemediationEvent)
	case event.ResourcePreEvent != nil:
		r.Steps = append(r.Steps, event.ResourcePreEvent.Metadata)
	case event.DiagnosticEvent != nil:
		// The engine warns of each stand-in that it finds on PATH.
		if e := event.DiagnosticEvent; e.Severity != "debug" && !strings.Contains(e.Message, " from $PATH at ") {
			r.Diagnostics = append(r.Diagnostics, Diagnostic{Severity: e.Severity, Resource: Name(e.URN), Message: plain(e.Message)})
		}
	}
}

func plain(message string) string { return strings.TrimSpace(colors.Never.Colorize(message)) }

// Name is the resource name in a URN, or "" if there is no URN.
func Name(resourceURN string) string {
	if u := urn.URN(resourceURN); u.IsValid() {
		return u.Name()
	}
	return ""
}

// MustSucceed stops the test if the operation failed.
func (r *Result) MustSucceed() *Result {
	r.t.Helper()
	if r.Err != nil {
		r.t.Fatalf("the operation failed: %v", r.Err)
	}
	return r
}

// MustBeClean stops the test if the operation failed or drew any finding.
func (r *Result) MustBeClean() *Result {
	r.t.Helper()
	if len(r.Violations) > 0 {
		r.t.Fatalf("want no finding, got %q", r.Violations)
	}
	return r.MustSucceed()
}

// MustChangeNothing stops the test if the operation failed or had any change.
func (r *Result) MustChangeNothing() *Result {
	r.t.Helper()
	if changes := r.MustSucceed().Changes(); len(changes) > 0 {
		r.t.Fatalf("want no change, got %q\n%s", changes, r.Text)
	}
	return r
}

// MustBeBlockedBy stops the test unless the operation failed with a mandatory
// finding of the policy, and returns the first such finding.
func (r *Result) MustBeBlockedBy(policy string) Violation {
	r.t.Helper()
	i := slices.IndexFunc(r.Violations, func(v Violation) bool { return v.Policy == policy && v.Level == "mandatory" })
	if r.Err == nil || i < 0 {
		r.t.Fatalf("want a block by %s, got the findings %q and the error %v", policy, r.Violations, r.Err)
	}
	return r.Violations[i]
}

// Changes lists the steps that change something, sorted, each as "update web".
func (r *Result) Changes() []string {
	var changes []string
	for _, step := range r.Steps {
		if step.Op != apitype.OpSame && step.Op != apitype.OpRead {
			changes = append(changes, string(step.Op)+" "+Name(step.URN))
		}
	}
	slices.Sort(changes)
	return changes
}

// Messages lists the diagnostics of one severity.
func (r *Result) Messages(severity string) []string {
	var messages []string
	for _, d := range r.Diagnostics {
		if d.Severity == severity {
			messages = append(messages, d.Message)
		}
	}
	return messages
}

// Verdict is a policy's outcome in the engine's summaries.
type Verdict string

// A summary lists the policies that passed and those that failed. The engine
// drops the reason of one that was not applicable, and lists it in neither.
const (
	Passed        Verdict = "passed"
	Failed        Verdict = "failed"
	NotApplicable Verdict = "not applicable"
	NotAnalyzed   Verdict = "not analyzed"
)

// Verdict is the outcome of a resource policy on the named resource, or of a
// stack policy if the name is "". Only a preview or an update has summaries:
// `pulumi policy analyze` drops them. The summary of remediations is left out,
// since it lists every resource policy as passed.
func (r *Result) Verdict(resource, policy string) Verdict {
	verdict := NotAnalyzed
	for _, event := range r.Events {
		subject, passed, failed, ok := summaryOf(event)
		switch {
		case !ok || subject != resource:
		case slices.Contains(failed, policy):
			return Failed
		case slices.Contains(passed, policy):
			verdict = Passed
		case verdict == NotAnalyzed:
			verdict = NotApplicable
		}
	}
	return verdict
}

func summaryOf(event apitype.EngineEvent) (resource string, passed, failed []string, ok bool) {
	if s := event.PolicyAnalyzeSummaryEvent; s != nil {
		return Name(s.ResourceURN), s.Passed, s.Failed, true
	}
	if s := event.PolicyAnalyzeStackSummaryEvent; s != nil {
		return "", s.Passed, s.Failed, true
	}
	return "", nil, nil, false
}
