package bootrules

import (
	"github.com/pulumi/pulumi/sdk/v3/go/property"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/base/prop"
	"github.com/plumbline-iac/plumbline/internal/base/stringified"
	"github.com/plumbline-iac/plumbline/internal/boot"
)

var unresolvedOutput = check.Policy{
	Name:        "unresolved-output",
	Description: "No input may hold the text that is left when an Output is turned into a string.",
	Details: "An Output is a promise of a value. Formatting or concatenating one leaves a warning (Node.js, Python, .NET, Java) or a " +
		"memory address (Go) where the value should be, and the deployment succeeds.\n\n" +
		"It reads every input of every provider: keys, secrets, text assets, and whatever is under base64, gzip and MIME. " +
		"Unknown inputs are unchecked in a preview, and checked in the update.",
	RemediationSteps: "Build the text inside apply, or with the SDK's helper for it: pulumi.Sprintf, pulumi.interpolate or Output.format. " +
		"Plumbline's builders write user data from Outputs.",
	ChecksUserData: true,
	Severity:       check.Critical,
	Level:          check.Mandatory,
	Checks:         check.Checks{Resource: checkUnresolvedOutputs},
}

func checkUnresolvedOutputs(pass *check.Pass, resource *check.Resource) {
	scan := outputScan{pass: pass, resource: resource, documents: boot.Of(resource)}
	// Paths cost more than the search, so they are made only where there is something to say.
	for key, value := range prop.All(resource.Inputs) {
		if scan.isUserData(key) == nil && noteworthy(value) {
			scan.node(prop.Root(resource.Inputs))
			break
		}
	}
	for _, document := range scan.documents {
		scan.userData(document)
	}
}

func noteworthy(value property.Value) bool {
	switch {
	case value.IsString():
		return prop.At("", value).Unknown() || stringified.In(value.AsString())
	case value.IsMap():
		for key, entry := range prop.All(value.AsMap()) {
			if stringified.In(key) || noteworthy(entry) {
				return true
			}
		}
	case value.IsArray():
		for _, item := range prop.Items(value.AsArray()) {
			if noteworthy(item) {
				return true
			}
		}
	}
	return value.IsComputed() || prop.IsEncrypted(value) || value.IsAsset() || value.IsArchive()
}

const deployedAsText = "that text will be deployed in place of its value"

type outputScan struct {
	pass      *check.Pass
	resource  *check.Resource
	documents []*boot.Document
}

// isUserData returns the decoded document at a path, which gives findings their lines.
func (s outputScan) isUserData(path string) *boot.Document {
	for _, document := range s.documents {
		if document.Node.Path() == path && (document.Readable() || document.Node.Unknown()) {
			return document
		}
	}
	return nil
}

func (s outputScan) node(node prop.Node) {
	switch value := node.Value(); {
	case s.isUserData(node.Path()) != nil:
	case node.Unknown():
		unchecked(s.pass, s.resource, node)
	case value.IsString():
		s.text(node.Path(), "", value.AsString())
	case value.IsAsset():
		s.text(node.Path(), "", value.AsAsset().Text)
	case value.IsArchive():
		s.archive(node.Path(), value.AsArchive())
	}
	for _, item := range node.Items() {
		s.node(item)
	}
	for key, entry := range node.Entries() {
		s.text(node.Path(), " in a key", key)
		// The provider's check copies every tag to tagsAll.
		if node.Path() != "" || key != "tagsAll" {
			s.node(entry)
		}
	}
}

func (s outputScan) archive(path string, archive property.Archive) {
	for _, member := range archive.Assets {
		switch member := member.(type) {
		case property.Asset:
			// An archive is mostly code, which may hold the SDK's own source.
			if matches := stringified.Find(member.Text); len(matches) > 0 {
				matches[0].Likely = true
				s.pass.Report(outputFinding(check.Finding{Path: path}, matches[0], " in an archive", deployedAsText))
			}
		case property.Archive:
			s.archive(path, member)
		}
	}
}

func (s outputScan) text(path, where, text string) {
	if matches := stringified.Find(text); len(matches) > 0 {
		s.pass.Report(outputFinding(check.Finding{Path: path}, matches[0], where, deployedAsText))
	}
}

func (s outputScan) userData(document *boot.Document) {
	report := func(at boot.Position, match stringified.Match) {
		at.Token, match.Fix = match.Text, match.UserDataFix()
		s.pass.Report(outputFinding(at.Finding("", "", ""), match, "", "the instance will get that text in place of its value"))
	}
	if document.Node.Unknown() {
		unchecked(s.pass, s.resource, document.Node)
	}
	inParts := false
	for _, part := range document.Parts {
		if !part.Encoded {
			continue
		}
		for _, match := range stringified.Find(part.Body) {
			inParts = true
			report(part.AtOffset(match.Offset), match)
		}
	}
	lastLine := 0
	for _, match := range document.Outputs {
		at := document.Whole().AtOffset(match.Offset)
		if at.Line == lastLine || match.Encoded && inParts {
			continue
		}
		lastLine = at.Line
		at.Part, at.Line = document.PartAt(at.Line)
		report(at, match)
	}
}

func outputFinding(finding check.Finding, match stringified.Match, where, effect string) check.Finding {
	if match.Encoded {
		// The base64 says nothing to a reader, and could hide a credential.
		where, finding.Excerpt = where+" under base64", ""
	}
	finding.Rule = "stringified-output"
	finding.Fault = "a " + match.Language + " Output was turned into a string" + where
	finding.Effect, finding.Fix, finding.Likely = effect, match.Fix, match.Likely
	return finding
}
