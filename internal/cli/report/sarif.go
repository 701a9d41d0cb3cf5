package report

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/base/printable"
	"github.com/plumbline-iac/plumbline/internal/harness"
	"github.com/plumbline-iac/plumbline/internal/saved/audit"
	"github.com/plumbline-iac/plumbline/internal/saved/state"
)

type sarifLog struct {
	Schema  string     `json:"$schema"`
	Version string     `json:"version"`
	Runs    []sarifRun `json:"runs"`
}

type sarifRun struct {
	Tool struct {
		Driver struct {
			Name    string      `json:"name"`
			Version string      `json:"version,omitempty"`
			Rules   []sarifRule `json:"rules"`
		} `json:"driver"`
	} `json:"tool"`
	Invocations []sarifInvocation `json:"invocations"`
	ColumnKind  string            `json:"columnKind"`
	Results     []sarifResult     `json:"results"`
}

type sarifRule struct {
	ID               string    `json:"id"`
	ShortDescription sarifText `json:"shortDescription"`
	Help             sarifText `json:"help"`
}

type sarifText struct {
	Text string `json:"text"`
}

type sarifInvocation struct {
	Successful    bool                `json:"executionSuccessful"`
	Notifications []sarifNotification `json:"toolExecutionNotifications,omitempty"`
}

type sarifNotification struct {
	Level   string    `json:"level"`
	Message sarifText `json:"message"`
}

type sarifResult struct {
	RuleID       string             `json:"ruleId"`
	RuleIndex    int                `json:"ruleIndex"`
	Level        string             `json:"level"`
	Message      sarifText          `json:"message"`
	Locations    []sarifLocation    `json:"locations"`
	Fingerprints map[string]string  `json:"partialFingerprints"`
	Baseline     string             `json:"baselineState,omitempty"`
	Suppressions []sarifSuppression `json:"suppressions,omitempty"`
}

type sarifSuppression struct {
	Kind          string `json:"kind"`
	Justification string `json:"justification"`
}

type sarifLocation struct {
	Physical struct {
		Artifact struct {
			URI string `json:"uri"`
		} `json:"artifactLocation"`
		Region struct {
			StartLine   int `json:"startLine"`
			StartColumn int `json:"startColumn,omitzero"`
		} `json:"region"`
	} `json:"physicalLocation"`
	Logical []sarifLogicalLocation `json:"logicalLocations,omitempty"`
}

type sarifLogicalLocation struct {
	Name               string `json:"name"`
	FullyQualifiedName string `json:"fullyQualifiedName"`
	Kind               string `json:"kind"`
}

func writeSARIF(w io.Writer, r *audit.Report, locate func(audit.Finding) sarifLocation) error {
	run := sarifRun{Invocations: []sarifInvocation{invocation(r)}, ColumnKind: "unicodeCodePoints"}
	driver := &run.Tool.Driver
	driver.Name, driver.Version = r.Pack.Name, r.Pack.Version
	ruleIndex := map[string]int{}
	for i, policy := range r.Pack.Policies {
		ruleIndex[policy.Name] = i
		description := cmp.Or(policy.Description, policy.Name)
		driver.Rules = append(driver.Rules, sarifRule{policy.Name, sarifText{description}, sarifText{cmp.Or(policy.RemediationSteps, description)}})
	}
	for _, stack := range r.Stacks {
		uri := fileURI(stack.File)
		for _, finding := range stack.Findings {
			location := locate(finding)
			location.Physical.Artifact.URI = cmp.Or(location.Physical.Artifact.URI, uri)
			result := resultOf(finding, cmp.Or(finding.URN, stack.File))
			result.RuleIndex, result.Locations = ruleIndex[finding.Policy], []sarifLocation{location}
			run.Results = append(run.Results, result)
		}
	}
	return writeJSON(w, sarifLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{run}})
}

func resultOf(finding audit.Finding, subject string) sarifResult {
	// The line is left out so that an edit above a fault does not make it a new one.
	digest := func(parts ...string) string {
		sum := sha256.Sum256([]byte(strings.Join(append([]string{finding.Policy, subject}, parts...), "\x00")))
		return hex.EncodeToString(sum[:16])
	}
	result := sarifResult{
		RuleID: finding.Policy, Level: "warning", Message: sarifMessage(finding.Message()),
		Fingerprints: map[string]string{"finding/v1": digest(finding.Path, finding.Fault), "finding/v2": digest(harness.Faults(finding.Finding)...)},
	}
	if finding.Name != "" {
		result.Message = sarifMessage(finding.Name + " (" + finding.Type + "): " + finding.Message())
	}
	if finding.Level == check.Mandatory {
		result.Level = "error"
	}
	switch finding.Status {
	case audit.StatusNew:
		result.Baseline = "new"
	case audit.StatusOld:
		result.Baseline, result.Level = "unchanged", "note"
	}
	for _, exception := range finding.Exceptions {
		// A viewer that ignores suppressions then still fails nothing.
		result.Level = "note"
		result.Suppressions = append(result.Suppressions, sarifSuppression{"external", exception.ID + ": " + exception.Reason})
	}
	return result
}

// sarifMessage keeps users' text from being read as an embedded link, which SARIF writes as [text](target).
func sarifMessage(text string) sarifText {
	return sarifText{strings.ReplaceAll(printable.Line(text), "](", `\](`)}
}

func invocation(r *audit.Report) sarifInvocation {
	result := sarifInvocation{Successful: len(r.Failed) == 0}
	notify := func(level, text string) {
		result.Notifications = append(result.Notifications, sarifNotification{level, sarifMessage(text)})
	}
	for _, failure := range r.Failed {
		notify("error", FileName(failure.File)+": "+failure.Err.Error())
	}
	for _, skipped := range r.Skipped {
		notify("warning", "skipped "+FileName(skipped.File)+": "+skipped.Err.Error())
	}
	for _, stack := range r.Stacks {
		if unchecked := len(stack.UncheckedValues()); unchecked > 0 {
			notify("note", FileName(stack.File)+": "+Count(unchecked, "value")+" unchecked")
		}
		if stack.Incomplete != "" {
			notify("warning", FileName(stack.File)+": "+stack.Incomplete)
		}
		// As a result that is "absent", a viewer that ignores baselineState would show it as open.
		for _, fixed := range stack.Fixed {
			notify("note", "fixed: "+fixed.Policy+" on "+fixed.URN+": "+fixed.Message())
		}
	}
	for _, line := range unusedLines(r.Unused, false) {
		notify("warning", "exception "+line)
	}
	for _, exclude := range r.UnusedExcludes {
		notify("warning", exclude.Policy+": the exclude pattern "+exclude.Pattern+" matches nothing in the audited state")
	}
	if len(r.Stale) > 0 {
		notify("note", "the baseline holds "+Count(len(r.Stale), "mended fault")+", which --write-baseline --prune takes out")
	}
	return result
}

// stateLocation is in the program where the state says so, and else in the state file.
func (o Options) stateLocation(finding audit.Finding) sarifLocation {
	location := sarifLocation{Logical: []sarifLogicalLocation{{finding.Name, finding.URN, "resource"}}}
	location.Physical.Region.StartLine = max(finding.StateLine, 1)
	if source := o.source(&finding); source.File != "" {
		location.Physical.Artifact.URI = fileURI(source.File)
		location.Physical.Region.StartLine, location.Physical.Region.StartColumn = max(source.Line, 1), source.Column
	}
	return location
}

func userDataLocation(finding audit.Finding) sarifLocation {
	var location sarifLocation
	location.Physical.Region.StartLine, location.Physical.Region.StartColumn = max(finding.Line, 1), finding.Column
	return location
}

func fileURI(path string) string {
	if path == state.Stdin {
		return "stdin"
	}
	uri := url.URL{Path: filepath.ToSlash(filepath.Clean(path))}
	if filepath.IsAbs(path) {
		uri.Scheme, uri.Path = "file", "/"+strings.TrimPrefix(uri.Path, "/")
	}
	return uri.String()
}
