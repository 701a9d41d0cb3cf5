package report

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/saved/audit"
	"github.com/plumbline-iac/plumbline/internal/saved/state"
)

type jsonFinding struct {
	Policy     string          `json:"policy"`
	Level      check.Level     `json:"level"`
	Likely     bool            `json:"likely"`
	Severity   check.Severity  `json:"severity,omitempty"`
	URN        string          `json:"urn"`
	Path       string          `json:"path"`
	Message    string          `json:"message"`
	Stack      string          `json:"stack,omitempty"`
	File       string          `json:"file"`
	Type       string          `json:"type,omitempty"`
	Name       string          `json:"name,omitempty"`
	Part       int             `json:"part,omitzero"`
	Line       int             `json:"line,omitzero"`
	Column     int             `json:"column,omitzero"`
	Excerpt    string          `json:"excerpt,omitempty"`
	Fault      string          `json:"fault"`
	Effect     string          `json:"effect,omitempty"`
	Fix        string          `json:"fix,omitempty"`
	Rule       string          `json:"rule,omitempty"`
	Keys       []string        `json:"keys,omitempty"`
	Baselined  bool            `json:"baselined,omitzero"`
	Status     audit.Status    `json:"status,omitempty"`
	Source     state.Position  `json:"source,omitzero"`
	Exceptions []jsonException `json:"exceptions,omitempty"`
}

type jsonException struct {
	ID     string `json:"id"`
	Reason string `json:"reason"`
}

type jsonUnchecked struct {
	Policy string `json:"policy"`
	URN    string `json:"urn"`
	Path   string `json:"path"`
	Reason string `json:"reason"`
	Stack  string `json:"stack,omitempty"`
	File   string `json:"file"`
}

type jsonUnused struct {
	ID       string      `json:"id"`
	Policies []string    `json:"policies"`
	Target   string      `json:"target,omitempty"`
	Cause    audit.Cause `json:"cause"`
	Message  string      `json:"message"`
}

type jsonStale struct {
	Policy string `json:"policy"`
	URN    string `json:"urn"`
	Fault  string `json:"fault"`
}

type jsonStack struct {
	Stack string `json:"stack"`
	File  string `json:"file"`
	audit.Counts
	Incomplete string `json:"incomplete,omitempty"`
}

type jsonError struct {
	File    string `json:"file"`
	Message string `json:"message"`
}

func writeJSON[T any](w io.Writer, document T) error {
	buffered := bufio.NewWriterSize(w, 64<<10)
	// A file name, or a string from a secret's bytes, need not be UTF-8.
	err := json.MarshalWrite(buffered, document, jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true), json.Deterministic(true),
		jsontext.PreserveRawStrings(true), json.WithMarshalers(json.MarshalToFunc(withoutLogCommands)))
	if err != nil {
		return err
	}
	_ = buffered.WriteByte('\n')
	return buffered.Flush()
}

// withoutLogCommands escapes the "##" with which CI systems find a command anywhere in a line of their log.
func withoutLogCommands(encoder *jsontext.Encoder, text string) error {
	if !strings.Contains(text, "##") {
		return errors.ErrUnsupported
	}
	// The only error is for bytes that are not UTF-8, which it has replaced.
	quoted, _ := jsontext.AppendQuote(nil, text)
	return encoder.WriteValue(bytes.ReplaceAll(quoted, []byte("#"), []byte(`\u0023`)))
}

func auditJSON(w io.Writer, r *audit.Report, options Options) error {
	document := struct {
		Findings  []jsonFinding   `json:"findings"`
		Fixed     []jsonFinding   `json:"fixed,omitzero"`
		Old       []jsonFinding   `json:"old,omitzero"`
		Excepted  []jsonFinding   `json:"excepted"`
		Unchecked []jsonUnchecked `json:"unchecked"`
		Unused    []jsonUnused    `json:"unusedExceptions"`
		Excludes  []audit.Exclude `json:"unusedExcludes"`
		Stale     []jsonStale     `json:"staleBaseline"`
		Stacks    []jsonStack     `json:"stacks"`
		Errors    []jsonError     `json:"errors"`
		Skipped   []jsonError     `json:"skippedFiles"`
		Summary   audit.Counts    `json:"summary"`
	}{
		Unchecked: allUnchecked(r), Excludes: r.UnusedExcludes, Errors: jsonErrors(r.Unread), Skipped: jsonSkipped(r.Unread),
		Summary: r.Counts(),
	}
	if document.Summary.Base != nil {
		document.Fixed, document.Old = []jsonFinding{}, []jsonFinding{}
	}
	for _, finding := range jsonFindings(r, options) {
		into := &document.Findings
		switch {
		case len(finding.Exceptions) > 0:
			into = &document.Excepted
		case finding.Status == audit.StatusOld:
			into = &document.Old
		case finding.Status == audit.StatusFixed:
			into = &document.Fixed
		}
		*into = append(*into, finding)
	}
	for _, gone := range r.Stale {
		document.Stale = append(document.Stale, jsonStale(gone))
	}
	for _, unused := range r.Unused {
		document.Unused = append(document.Unused, jsonUnused{unused.ID, unused.Policies, unused.Target, unused.Cause, unusedMessage(unused)})
	}
	for _, stack := range r.Stacks {
		document.Stacks = append(document.Stacks, jsonStack{stack.Name, stack.File, stack.Counts(), stack.Incomplete})
	}
	return writeJSON(w, document)
}

func checkJSON(w io.Writer, r *audit.Report) error {
	return writeJSON(w, struct {
		Findings  []jsonFinding   `json:"findings"`
		Unchecked []jsonUnchecked `json:"unchecked"`
		Errors    []jsonError     `json:"errors"`
	}{jsonFindings(r, Options{}), allUnchecked(r), jsonErrors(r.Unread)})
}

func jsonFindings(r *audit.Report, options Options) []jsonFinding {
	severities := map[string]check.Severity{}
	for _, policy := range r.Pack.Policies {
		severities[policy.Name] = policy.Severity
	}
	var findings []jsonFinding
	for _, stack := range r.Stacks {
		for _, f := range slices.Concat(stack.Findings, stack.Fixed) {
			finding := jsonFinding{
				Policy: f.Policy, Level: f.Level, Likely: f.Likely, Severity: severities[f.Policy], URN: f.URN, Path: f.Path,
				Message: f.Message(), Stack: stack.Name, File: stack.File, Type: f.Type, Name: f.Name,
				Part: f.Part, Line: f.Line, Column: f.Column, Excerpt: f.Excerpt, Fault: f.Fault, Effect: f.Effect, Fix: f.Fix,
				Rule: f.Rule, Keys: strings.FieldsFunc(f.Key, func(r rune) bool { return r == '\n' }), Baselined: f.Baselined,
				Status: f.Status, Source: options.source(&f),
			}
			for _, exception := range f.Exceptions {
				finding.Exceptions = append(finding.Exceptions, jsonException{exception.ID, exception.Reason})
			}
			findings = append(findings, finding)
		}
	}
	return findings
}

func allUnchecked(r *audit.Report) []jsonUnchecked {
	var all []jsonUnchecked
	for _, stack := range r.Stacks {
		for _, u := range stack.Unchecked {
			all = append(all, jsonUnchecked{u.Policy, u.URN, u.Path, u.Reason, stack.Name, stack.File})
		}
	}
	return all
}

func jsonErrors(unread state.Unread) []jsonError { return jsonFailures(unread.Failed) }

func jsonSkipped(unread state.Unread) []jsonError { return jsonFailures(unread.Skipped) }

func jsonFailures(failures []state.Failure) []jsonError {
	var errs []jsonError
	for _, failure := range failures {
		errs = append(errs, jsonError{failure.File, failure.Err.Error()})
	}
	return errs
}
