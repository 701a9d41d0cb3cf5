package policies

import (
	"cmp"

	"github.com/plumbline-iac/plumbline/internal/boot"
)

// UserData is one property's user data, with base64, gzip and MIME undone.
type UserData struct {
	// Path is the property.
	Path string
	// Secret is set when the text must stay out of findings. [check.Quote] takes it.
	Secret bool
	// Parts are the parts of a MIME document, or the whole of any other as one.
	Parts []Part
}

// Part is one script or document of some user data.
type Part struct {
	// ContentType is the MIME type in lower case. It is empty outside a MIME document.
	ContentType string
	// Format is what its reader will take it for.
	Format Format
	// Body is the decoded text.
	Body string

	part *boot.Part
}

// Format is a format of user data.
type Format string

// The formats. A later release may tell more of them from OtherFormat.
const (
	OtherFormat  Format = ""
	ShellScript  Format = "shell"
	CloudConfig  Format = "cloud-config"
	NodeConfig   Format = "nodeconfig"
	Bottlerocket Format = "bottlerocket"
	Windows      Format = "windows"
)

var formats = map[boot.Kind]Format{
	boot.CloudConfig: CloudConfig, boot.NodeConfig: NodeConfig, boot.TOML: Bottlerocket, boot.WindowsTags: Windows, boot.WindowsYAML: Windows,
}

// UserDataOf returns the user data of a resource of any type that carries some. What is unknown, or cannot be decoded in
// full, is recorded as unchecked. Policies share the decoding.
func UserDataOf(pass *Pass, resource *Resource) []UserData {
	var all []UserData
	for _, document := range boot.Of(resource) {
		path := document.Node.Path()
		if !document.Readable() {
			pass.Unchecked(resource, path, cmp.Or(document.Unknown, "it could not be decoded"))
			continue
		}
		data, whole := UserData{Path: path, Secret: document.Node.Secret()}, document.MIME == nil || document.MIME.Whole()
		for _, part := range document.Parts {
			format := formats[part.Kind]
			if part.IsShell() {
				format = ShellScript
			}
			whole = whole && !part.Spoilt
			data.Parts = append(data.Parts, Part{ContentType: part.ContentType, Format: format, Body: part.Body, part: part})
		}
		if !whole {
			pass.Unchecked(resource, path, "a part holds a stringified Output or could not be decoded")
		}
		all = append(all, data)
	}
	return all
}

// At returns the finding, placed at a byte offset in Body. It fills in Path, Part, Line, Column and an Excerpt that shows
// only what is safe.
func (p Part) At(offset int, finding Finding) Finding {
	if p.part == nil {
		return finding
	}
	placed := p.part.AtOffset(min(max(offset, 0), len(p.part.Body))).Finding(finding.Fault, finding.Effect, finding.Fix)
	finding.URN, finding.Path, finding.Excerpt = placed.URN, placed.Path, placed.Excerpt
	finding.Part, finding.Line, finding.Column = placed.Part, placed.Line, placed.Column
	return finding
}
