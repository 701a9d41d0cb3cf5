// Package boot decodes user data, once, into the structure that every policy shares: its layers of base64 and gzip,
// its MIME parts, and the position of each.
package boot

import (
	"encoding/base64"
	"strings"
	"sync"

	"github.com/pulumi/pulumi/sdk/v3/go/property"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/aws/compute"
	"github.com/plumbline-iac/plumbline/internal/base/prop"
	"github.com/plumbline-iac/plumbline/internal/base/unwrap"
)

// Of returns the user data in a resource's inputs.
func Of(resource *check.Resource) []*Document {
	if len(compute.Of(resource.Type).UserData) == 0 {
		return nil
	}
	return carriedBy(resource).documents()
}

// Prepare does the costly part of reading a resource's user data, so that the checks find it done.
func Prepare(resource *check.Resource) {
	for _, document := range Of(resource) {
		for _, part := range document.Parts {
			part.Script()
			LowerBody(part)
		}
	}
}

type carried struct{ documents func() []*Document }

var carriedBy = check.PerResource(func(resource *check.Resource) *carried {
	return &carried{sync.OnceValue(func() []*Document { return decodeAll(resource, compute.Of(resource.Type)) })}
})

func decodeAll(resource *check.Resource, carrier compute.Type) []*Document {
	var documents []*Document
	for _, holder := range prop.Root(resource.Inputs).Select(carrier.Data) {
		for _, property := range carrier.UserData {
			node := holder.Get(property.Name)
			if !node.Set() && !node.Unknown() {
				continue
			}
			d := &Document{URN: resource.URN, Node: node, Takes: property.Takes, Role: carrier.Role, Holder: holder, Image: holder.Get(carrier.Image)}
			d.Reader = d.impliedReader()
			documents = append(documents, d.decodeWithin(allowanceUsed(resource)))
		}
	}
	return documents
}

func (d *Document) impliedReader() Reader {
	switch d.Role {
	case compute.NodeClass:
		return NodeClassReader(d.Holder)
	case compute.Lightsail:
		return Reader{Merger: Lightsail, Family: familyOfBlueprint(d.Holder.Get("blueprintId").Str())}
	case compute.CloudInitConfig:
		return Reader{}
	case compute.LaunchTemplate:
		if !d.Image.Set() {
			return Reader{}
		}
	}
	return Reader{Merger: Nobody, Family: FamilyOfImage(d.Image.Str())}
}

func familyOfBlueprint(blueprint string) Family {
	switch {
	case strings.HasPrefix(blueprint, "windows"):
		return Windows
	case strings.HasPrefix(blueprint, "amazon_linux"):
		return AmazonLinux
	}
	return AnyFamily
}

// Carrying returns a launch template whose user data is already decoded for a reader, so that resource checks can judge
// bytes that belong to no stack. The data is as its reader gets it, not in base64.
func Carrying(data string, secret bool, reader Reader) *check.Resource {
	const token = "aws:ec2/launchTemplate:LaunchTemplate"
	inputs := property.NewMap(map[string]property.Value{"userData": property.New(base64.StdEncoding.EncodeToString([]byte(data))).WithSecret(secret)})
	resource := &check.Resource{URN: "urn:pulumi:check::check::" + token + "::template", Type: token, Name: "template", Inputs: inputs}
	d := &Document{URN: resource.URN, Node: prop.Root(inputs).Get("userData"), Takes: compute.Base64, Reader: reader}
	switch reader.Merger {
	case UnknownMerger:
		d.Image = prop.At("imageId", property.New(property.Computed))
	case Karpenter, Lightsail:
		d.Node, d.Takes = prop.At("userData", property.New(data).WithSecret(secret)), compute.Verbatim
	default:
	}
	documents := []*Document{d.decode(unwrap.NewBudget(unwrap.MaxUnzipped))}
	carriedBy(resource).documents = func() []*Document { return documents }
	return resource
}
