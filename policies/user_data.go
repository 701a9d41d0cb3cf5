package policies

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/plumbline-iac/plumbline/internal/bootdata"
	"github.com/plumbline-iac/plumbline/internal/bottlerocket"
	"github.com/plumbline-iac/plumbline/internal/check"
	"github.com/plumbline-iac/plumbline/internal/fleet"
	"github.com/plumbline-iac/plumbline/internal/nodeadm"
)

// This file is what the user-data policies share: the decoded document, and who will read it.

type userData struct {
	*bootdata.Document
	resource *Resource
	// nodeConfig and settings are nil where the document has none.
	nodeConfig *nodeadm.Config
	settings   *bottlerocket.Settings
}

var readUserData = check.PerResource(func(resource *Resource) []userData {
	var all []userData
	for _, document := range bootdata.Of(resource) {
		data := userData{Document: document, resource: resource, nodeConfig: nodeadm.Read(document)}
		if document.Kind() == bootdata.TOML && !document.Parts[0].Spoilt {
			data.settings = bottlerocket.Read(document.Parts[0])
		}
		all = append(all, data)
	}
	return all
})

func userDataOf(resource *Resource) []userData {
	if len(bootdata.Of(resource)) == 0 {
		return nil
	}
	return readUserData(resource)
}

// eachValue returns a resource check that judges each known user data, decodable or not.
func eachValue(judge func(*Pass, userData)) func(*Pass, *Resource) {
	return func(pass *Pass, resource *Resource) {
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
func eachDocument(judge func(*Pass, userData)) func(*Pass, *Resource) {
	return eachValue(func(pass *Pass, data userData) {
		if data.Readable() {
			judge(pass, data)
		} else {
			pass.Unchecked(data.resource, data.Node.Path(), "it could not be decoded")
		}
	})
}

func reportAll(pass *Pass, findings []Finding) {
	for _, finding := range findings {
		pass.Report(finding)
	}
}

// reader is what will read a document.
type reader struct {
	family bootdata.Family
	// merged is set where EKS adds its own bootstrap, and alone where it surely does not.
	merged, alone bool
}

// ownReader is what the resource alone tells.
func (d userData) ownReader() reader {
	return reader{family: cmp.Or(bootdata.FamilyOfImage(d.Image.Str()), d.WrittenFor()), alone: !d.MayMerge}
}

// awaitsGroup reports whether only the group that uses the template can tell who reads it.
func (d userData) awaitsGroup() bool { return d.MayMerge && !d.Image.Unknown() }

// readerFor is what the group that uses a template tells.
func readerFor(use *fleet.Use) reader {
	group, image := use.Group, use.Template.Data.Get("imageId")
	r := reader{
		family: bootdata.FamilyOfImage(image.Str()),
		merged: group.Managed && !image.Set() && !image.Unknown(),
		alone:  !group.Managed || image.Set(),
	}
	if amiType := group.Props.Get("amiType"); r.merged && amiType.Set() {
		r.family = bootdata.FamilyOfAMIType(amiType.Str())
	} else if r.merged && !amiType.Unknown() {
		r.family = cmp.Or(bootdata.FamilyOfAMIType(group.Output("amiType").Str()), defaultFamily(group))
	}
	return r
}

// defaultFamily is what EKS gives a group that names no amiType and has not been created yet.
func defaultFamily(group *fleet.Group) bootdata.Family {
	// From this version the default is AL2023.
	const firstAL2023 = 30
	version := group.Props.Get("version").Str()
	if version == "" && group.Cluster != nil {
		version = group.Cluster.Output("version").Str()
	}
	minor, err := strconv.Atoi(strings.TrimPrefix(version, "1."))
	switch {
	case err != nil:
		return bootdata.AmazonLinux
	case minor >= firstAL2023:
		return bootdata.AL2023
	}
	return bootdata.AL2
}

// readerDependent is a judgement that changes with who reads the document.
//
// It is made as early as it can be, and each fault is reported once. Where the template's group decides, the resource
// check reports only what is certain for any reader, and the stack check reports the rest.
type readerDependent func(userData, reader) []Finding

func (judge readerDependent) early(data userData) []Finding {
	findings := judge(data, data.ownReader())
	if data.awaitsGroup() {
		findings = slices.DeleteFunc(findings, func(f Finding) bool { return f.Likely })
	}
	return findings
}

func (judge readerDependent) checkStack(pass *Pass, stack *Stack) {
	for _, template := range fleet.Of(stack).Templates {
		for _, data := range userDataOf(template.Resource) {
			if !data.Readable() || !data.awaitsGroup() {
				continue
			}
			reported := judge.early(data)
			for _, r := range readersOf(template, data) {
				for _, finding := range judge(data, r) {
					if !slices.ContainsFunc(reported, func(f Finding) bool { return f.Fault == finding.Fault && f.Line == finding.Line }) {
						pass.Report(finding)
					}
				}
			}
		}
	}
}

// readersOf returns each distinct reader of a template's user data.
func readersOf(template *fleet.Template, data userData) []reader {
	var readers []reader
	for _, use := range template.Uses {
		r := readerFor(use)
		if r.family == bootdata.AnyFamily || r.family == bootdata.AmazonLinux {
			r.family = cmp.Or(data.WrittenFor(), r.family)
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
func eachUse(pass *Pass, stack *Stack, judge func(*fleet.Use)) {
	for _, group := range fleet.Of(stack).Groups {
		for _, use := range group.Uses {
			if reason := use.Unusable(); reason == "" {
				judge(use)
			} else if group.Managed {
				pass.Unchecked(group.Resource, use.Node.Path(), reason)
			}
		}
	}
}
