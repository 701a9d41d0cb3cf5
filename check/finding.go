package check

import (
	"fmt"
	"strings"

	"github.com/plumbline-iac/plumbline/internal/base/printable"
)

// Finding is one violation. It must hold no secret.
type Finding struct {
	// Policy and Level are filled in by the pack. Level is Advisory or Mandatory.
	Policy string
	Level  Level
	// URN names the resource. A resource check may leave it out.
	URN string
	// Path is the property, such as `tagSpecifications[0].tags.Owner`.
	Path string
	// Part, Line and Column place a fault in user data. They count from 1, and 0 means none. Line counts from the top
	// of the decoded document, not of the part.
	Part, Line, Column int
	// Excerpt is the faulty line.
	Excerpt string
	// Fault says what is wrong, Effect what will happen, and Fix what to do. None ends in a full stop.
	Fault, Effect, Fix string
	// Likely marks a finding that could be wrong. It stays advisory whatever the policy's level.
	Likely bool
	// NonBlocking keeps a finding advisory though it is certain.
	NonBlocking bool
	// Rule names the kind of fault, such as "missing-key", and Key what it is about, such as a tag's key; [Keys] joins
	// several. With the resource and Path they identify the fault in a baseline, so they must stay the same from release
	// to release, and hold no line number. A finding with neither is identified by a digest of Fault.
	Rule, Key string
	// Baselined is set by the pack on a fault that the policy's baseline holds. Its Level is then Advisory.
	Baselined bool
}

// Keys makes the Key of a finding about several things, such as three missing tags. A baseline holds each on its own.
func Keys(keys ...string) string { return strings.Join(keys, "\n") }

// Message words the finding on one line that is safe for a terminal: place, fault, effect, fix.
func (f Finding) Message() string {
	place := f.Path
	if f.Part > 0 {
		place += fmt.Sprintf(" part %d", f.Part)
	}
	if f.Line > 0 {
		place += fmt.Sprintf(", line %d", f.Line)
	}
	clauses := []string{f.Fault}
	for _, clause := range []string{f.Effect, f.Fix} {
		if clause != "" {
			clauses = append(clauses, clause)
		}
	}
	message := strings.Join(clauses, "; ")
	if place = strings.TrimLeft(place, ", "); place != "" {
		message = place + ": " + message
	}
	if f.Baselined {
		message += " (in the baseline)"
	}
	return printable.Line(message)
}

// Unchecked is a value that a policy could not judge. It is never a violation.
type Unchecked struct {
	Policy, URN, Path, Reason string
}

// Message words the place and the reason on one line that is safe for a terminal.
func (u Unchecked) Message() string { return Finding{Path: u.Path, Fault: u.Reason}.Message() }

// Result is what checks reported.
type Result struct {
	Findings  []Finding
	Unchecked []Unchecked
}

// Add appends another result.
func (r *Result) Add(other Result) {
	r.Findings = append(r.Findings, other.Findings...)
	r.Unchecked = append(r.Unchecked, other.Unchecked...)
}
