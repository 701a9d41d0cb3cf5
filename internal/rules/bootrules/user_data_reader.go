package bootrules

import (
	"cmp"
	"slices"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/aws/compute"
	"github.com/plumbline-iac/plumbline/internal/aws/eks"
	"github.com/plumbline-iac/plumbline/internal/boot"
	"github.com/plumbline-iac/plumbline/internal/groups"
)

// This file works out who will read a document, and makes the judgements that depend on it.

type reader = boot.Reader

// ownReader is what the resource alone tells.
func (d userData) ownReader() reader {
	r := d.Reader
	r.Family = d.narrow(r.Family)
	if d.awaitsGroup() {
		r.Merger = boot.UnknownMerger
	}
	return r
}

// narrow fills in what a family leaves open from what the document was written for.
func (d userData) narrow(family boot.Family) boot.Family {
	if family == boot.AnyFamily || family == boot.AmazonLinux && d.writtenFor.IsAmazonLinux() {
		return d.writtenFor
	}
	return family
}

// awaitsGroup reports whether only what uses the template can tell who merges. Batch does even beside an image, so a
// NodeConfig in the form that is merged waits too.
func (d userData) awaitsGroup() bool {
	if d.Role != compute.LaunchTemplate {
		return false
	}
	if d.nodeConfig != nil {
		if _, some := d.nodeConfig.Missing(); !some {
			return true
		}
	}
	return d.Reader.Merger == boot.UnknownMerger
}

// readerFor is what the user of a template tells.
func readerFor(use *groups.Use) reader {
	group, image := use.Group, use.Template.Data.Get("imageId")
	r := reader{Family: boot.FamilyOfImage(image.Str())}
	switch amiType := group.Props.Get("amiType"); {
	case group.Role == compute.Batch:
		r.Merger = boot.Batch
	case !group.Managed || image.Set():
		r.Merger = boot.Nobody
	case image.Unknown():
	case amiType.Absent():
		r.Merger, r.Family = boot.EKS, cmp.Or(boot.FamilyOfAMIType(group.Output("amiType").Str()), defaultFamily(group))
	default:
		r.Merger, r.Family = boot.EKS, boot.FamilyOfAMIType(amiType.Str())
	}
	return r
}

// defaultFamily is what EKS gives a group that names no amiType and has not been created yet.
func defaultFamily(group *groups.Group) boot.Family {
	// From this version the default is AL2023.
	const firstAL2023 = 30
	version := group.Props.Get("version").Str()
	if version == "" && group.Cluster != nil {
		version = group.Cluster.Output("version").Str()
	}
	minor, known := eks.Minor(version)
	switch {
	case !known:
		return boot.AmazonLinux
	case minor >= firstAL2023:
		return boot.AL2023
	}
	return boot.AL2
}

// readerDependent is a judgement that changes with who reads the document.
//
// It is made as early as it can be, and each fault is reported once. Where the template's users decide, the resource
// check reports only what is certain for any reader, and the stack check reports the rest.
type readerDependent func(userData, reader) []check.Finding

func (judge readerDependent) early(data userData) []check.Finding {
	findings := judge(data, data.ownReader())
	if len(findings) > 0 && data.awaitsGroup() {
		findings = slices.DeleteFunc(findings, func(f check.Finding) bool { return f.Likely })
	}
	return findings
}

func (judge readerDependent) checkStack(pass *check.Pass, stack *check.Stack) {
	for _, late := range lateReaders(stack) {
		findings := judge(late.data, late.reader)
		if len(findings) == 0 {
			continue
		}
		reported := judge.early(late.data)
		for _, finding := range findings {
			if !slices.ContainsFunc(reported, func(f check.Finding) bool { return f.Fault == finding.Fault && f.Line == finding.Line }) {
				pass.Report(finding)
			}
		}
	}
}

type reading struct {
	data   userData
	reader reader
}

// lateReaders are the readers of each template's user data that its resource checks did not fully judge it for.
var lateReaders = check.PerStack(func(stack *check.Stack) []reading {
	var late []reading
	for _, template := range groups.Of(stack).Templates {
		for _, data := range userDataOf(template.Resource) {
			if !data.Readable() {
				continue
			}
			for _, r := range readersOf(template, data) {
				if r != data.ownReader() || data.awaitsGroup() {
					late = append(late, reading{data, r})
				}
			}
		}
	}
	return late
})

// readersOf returns each distinct reader of a template's user data.
func readersOf(template *groups.Template, data userData) []reader {
	var readers []reader
	add := func(r reader) {
		if r.Family = data.narrow(r.Family); !slices.Contains(readers, r) {
			readers = append(readers, r)
		}
	}
	for _, use := range template.Uses {
		if use.Unusable() == "" && !use.Group.OwnsUserData() {
			add(readerFor(use))
		}
	}
	if len(readers) == 0 {
		add(data.Reader)
	}
	return readers
}
