package check

// maxKept bounds the memory that a flood of faults in one resource can take.
const maxKept = 2000

// Pass is one run of one check, through which the check reports. The zero Pass is ready for use, by one goroutine.
type Pass struct {
	// Level is the policy's configured enforcement level.
	Level      Level
	Deployment Deployment

	result Result
	kept   map[tally]int
}

// tally counts advisory findings apart, so that they cannot crowd out one that blocks.
type tally struct {
	urn      string
	advisory bool
}

// Report records a violation.
func (p *Pass) Report(finding Finding) {
	if p.kept == nil {
		p.kept = map[tally]int{}
	}
	if key := (tally{finding.URN, finding.Likely || finding.NonBlocking}); p.kept[key] < maxKept {
		p.kept[key]++
		p.result.Findings = append(p.result.Findings, finding)
	}
}

// Unchecked records that the value at path on a resource could not be judged, and why.
func (p *Pass) Unchecked(resource *Resource, path, reason string) {
	p.result.Unchecked = append(p.result.Unchecked, Unchecked{URN: resource.URN, Path: path, Reason: reason})
}

// Known reports whether a resource's value can be judged, as an absent one can. It records an unknown one as unchecked.
func (p *Pass) Known(resource *Resource, value Value) bool {
	if value.Unknown() {
		p.Unchecked(resource, value.Path(), value.node.WhyUnknown())
	}
	return !value.Unknown()
}

// Reported returns what the check has reported, before the pack applies levels, exclusions, the baseline and redaction.
func (p *Pass) Reported() Result { return p.result }
