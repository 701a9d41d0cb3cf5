package bootrules

import (
	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/base/prop"
	"github.com/plumbline-iac/plumbline/internal/boot"
	"github.com/plumbline-iac/plumbline/internal/boot/al2"
	"github.com/plumbline-iac/plumbline/internal/boot/bottlerocket"
	"github.com/plumbline-iac/plumbline/internal/boot/nodeadm"
	"github.com/plumbline-iac/plumbline/internal/boot/windows"
	"github.com/plumbline-iac/plumbline/internal/groups"
)

// This file is what the user-data policies share: the decoded document, and what its readers make of it.

type userData struct {
	*boot.Document
	resource *check.Resource
	// nodeConfig and settings are nil where the document has none.
	nodeConfig *nodeadm.Config
	settings   *bottlerocket.Settings
	// linuxCalls are those of bootstrap.sh, and windowsCalls those of Start-EKSBootstrap.ps1.
	linuxCalls   []al2.Bootstrap
	windowsCalls []windows.Bootstrap
	writtenFor   boot.Family
}

var readUserData = check.PerResource(func(resource *check.Resource) []userData {
	var all []userData
	for _, document := range boot.Of(resource) {
		data := userData{Document: document, resource: resource, nodeConfig: nodeadm.Read(document)}
		if document.Kind() == boot.TOML && !document.Parts[0].Spoilt {
			data.settings = bottlerocket.Read(document.Parts[0])
		}
		data.linuxCalls, data.windowsCalls, data.writtenFor = al2.Read(document), windows.Read(document), document.WrittenFor()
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

func likely(finding check.Finding) check.Finding {
	finding.Likely = true
	return finding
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
