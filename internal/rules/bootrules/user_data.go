package bootrules

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/aws/compute"
	"github.com/plumbline-iac/plumbline/internal/base/prop"
	"github.com/plumbline-iac/plumbline/internal/boot"
	"github.com/plumbline-iac/plumbline/internal/boot/bottlerocket"
	"github.com/plumbline-iac/plumbline/internal/boot/nodeadm"
	"github.com/plumbline-iac/plumbline/internal/groups"
)

// This file is what the user-data policies share: the decoded document, and who will read it.

type userData struct {
	*boot.Document
	resource *check.Resource
	// nodeConfig and settings are nil where the document has none.
	nodeConfig *nodeadm.Config
	settings   *bottlerocket.Settings
}

var readUserData = check.PerResource(func(resource *check.Resource) []userData {
	var all []userData
	for _, document := range boot.Of(resource) {
		data := userData{Document: document, resource: resource, nodeConfig: nodeadm.Read(document)}
		if document.Kind() == boot.TOML && !document.Parts[0].Spoilt {
			data.settings = bottlerocket.Read(document.Parts[0])
		}
		all = append(all, data)
	}
	return all
})

func userDataOf(resource *check.Resource) []userData {
	if len(boot.Of(resource)) == 0 {
		return nil
	}
	return readUserData(resource)
}

// eachValue returns a resource check that judges each known user data, decodable or not.
func eachValue(judge func(*check.Pass, userData)) func(*check.Pass, *check.Resource) {
	return func(pass *check.Pass, resource *check.Resource) {
		for _, data := range userDataOf(resource) {
			if data.Unknown != "" {
				pass.Unchecked(resource, data.Node.Path(), data.Unknown)
			} else {
				judge(pass, data)
			}
		}
	}
}

// eachDocument returns a resource check that judges each user data that could be decoded.
func eachDocument(judge func(*check.Pass, userData)) func(*check.Pass, *check.Resource) {
	return eachValue(func(pass *check.Pass, data userData) {
		if data.Readable() {
			judge(pass, data)
		} else {
			pass.Unchecked(data.resource, data.Node.Path(), "it could not be decoded")
		}
	})
}

func reportAll(pass *check.Pass, findings []check.Finding) {
	for _, finding := range findings {
		pass.Report(finding)
	}
}

// reader is what will read a document.
type reader struct {
	boot.Reader
	family        boot.Family
	merged, alone bool
}

func newReader(r boot.Reader) reader { return reader{r, r.Family, r.Merged(), r.Alone()} }

// ownReader is what the resource alone tells.
func (d userData) ownReader() reader {
	r := d.Reader
	r.Family = cmp.Or(r.Family, d.WrittenFor())
	return newReader(r)
}

// awaitsGroup reports whether only the group that uses the template can tell who reads it.
func (d userData) awaitsGroup() bool {
	return d.InTemplate && d.Reader.Merger == boot.UnknownMerger && !d.Image.Unknown()
}

// readerFor is what the group that uses a template tells.
func readerFor(use *groups.Use) reader {
	group, image := use.Group, use.Template.Data.Get("imageId")
	r := boot.Reader{Family: boot.FamilyOfImage(image.Str())}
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
	return newReader(r)
}

// defaultFamily is what EKS gives a group that names no amiType and has not been created yet.
func defaultFamily(group *groups.Group) boot.Family {
	// From this version the default is AL2023.
	const firstAL2023 = 30
	version := group.Props.Get("version").Str()
	if version == "" && group.Cluster != nil {
		version = group.Cluster.Output("version").Str()
	}
	minor, err := strconv.Atoi(strings.TrimPrefix(version, "1."))
	switch {
	case err != nil:
		return boot.AmazonLinux
	case minor >= firstAL2023:
		return boot.AL2023
	}
	return boot.AL2
}

// readerDependent is a judgement that changes with who reads the document.
//
// It is made as early as it can be, and each fault is reported once. Where the template's group decides, the resource
// check reports only what is certain for any reader, and the stack check reports the rest.
type readerDependent func(userData, reader) []check.Finding

func (judge readerDependent) early(data userData) []check.Finding {
	findings := judge(data, data.ownReader())
	if data.awaitsGroup() {
		findings = slices.DeleteFunc(findings, func(f check.Finding) bool { return f.Likely })
	}
	return findings
}

func (judge readerDependent) checkStack(pass *check.Pass, stack *check.Stack) {
	for _, template := range groups.Of(stack).Templates {
		for _, data := range userDataOf(template.Resource) {
			if !data.Readable() || !data.awaitsGroup() {
				continue
			}
			reported := judge.early(data)
			for _, r := range readersOf(template, data) {
				for _, finding := range judge(data, r) {
					if !slices.ContainsFunc(reported, func(f check.Finding) bool { return f.Fault == finding.Fault && f.Line == finding.Line }) {
						pass.Report(finding)
					}
				}
			}
		}
	}
}

// readersOf returns each distinct reader of a template's user data.
func readersOf(template *groups.Template, data userData) []reader {
	var readers []reader
	for _, use := range template.Uses {
		r := readerFor(use)
		if r.family == boot.AnyFamily || r.family == boot.AmazonLinux {
			r.Family = cmp.Or(data.WrittenFor(), r.family)
			r.family = r.Family
		}
		if use.Unusable() == "" && !slices.Contains(readers, r) {
			readers = append(readers, r)
		}
	}
	if len(readers) == 0 {
		readers = append(readers, data.ownReader())
	}
	return readers
}

// eachUse calls judge for each group and template whose settings are those that it launches with.
func eachUse(pass *check.Pass, stack *check.Stack, judge func(*groups.Use)) {
	for _, group := range groups.Of(stack).Groups {
		for _, use := range group.Uses {
			if reason := use.Unusable(); reason == "" {
				judge(use)
			} else if group.Managed {
				pass.Unchecked(group.Resource, use.Node.Path(), reason)
			}
		}
	}
}

// unchecked records that an unknown value could not be judged.
func unchecked(pass *check.Pass, resource *check.Resource, node prop.Node) {
	pass.Unchecked(resource, node.Path(), node.WhyUnknown())
}
