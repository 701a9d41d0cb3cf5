package userdata

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/plumbline-iac/plumbline/internal/base/serialize"
	"github.com/plumbline-iac/plumbline/internal/build"
	"github.com/plumbline-iac/plumbline/internal/gosdk/resolve"
)

// Part is one part of a MIME document. [Script], [CloudConfig] and [NodeConfig] make the usual ones; write the struct
// for any other type, or for text that you already have.
type Part struct {
	// ContentType is a media type such as "text/cloud-boothook". A charset may follow it, and changes nothing.
	ContentType string
	// Content is not encoded. A part whose content is nil or empty is left out.
	Content pulumi.StringPtrInput
}

// Script returns a part that runs once, late in the first boot. It must start with #!; white space before that is
// dropped. To put Outputs into a script, see outputs.Template and its shellQuote.
func Script(text pulumi.StringPtrInput) Part {
	return Part{ContentType: build.ScriptType, Content: text}
}

// CloudConfig returns a part that holds config as cloud-init's YAML. Outputs may be at any depth in it.
func CloudConfig(config pulumi.MapInput) Part {
	return documentPart("CloudConfig", build.CloudConfigType, config, build.CloudConfig)
}

// NodeConfig returns a part for AL2023 that holds the spec of a further NodeConfig, for such settings as containerd,
// instance and featureGates. nodeadm merges it over the earlier ones.
func NodeConfig(spec pulumi.MapInput) Part {
	return documentPart("NodeConfig", build.NodeConfigType, spec, build.NodeConfig)
}

func documentPart(name, contentType string, data pulumi.MapInput, write func(serialize.Node) (string, error)) Part {
	content := resolve.Text(callSite()+"userdata."+name, data, func(_ *resolve.Scope, data resolve.Value) (string, error) {
		document, err := data.Document()
		if err != nil {
			return "", err
		}
		return write(document)
	})
	return Part{ContentType: contentType, Content: content}
}
