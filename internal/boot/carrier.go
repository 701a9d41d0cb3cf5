// Package boot decodes user data, once, into the structure that every policy shares: its layers of base64 and gzip,
// its MIME parts, and the position of each.
package boot

import (
	"encoding/base64"
	"sync"

	"github.com/pulumi/pulumi/sdk/v3/go/property"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/aws/compute"
	"github.com/plumbline-iac/plumbline/internal/base/prop"
)

// Base64 is compute.Base64.
const Base64 = compute.Base64

// Of returns the user data in a resource's inputs.
func Of(resource *check.Resource) []*Document {
	carrier := compute.Of(resource.Type)
	if len(carrier.UserData) == 0 || carrier.UserData[0].Takes == compute.Verbatim {
		return nil
	}
	c := carriedBy(resource)
	c.once.Do(func() { c.documents = decodeAll(resource, carrier) })
	return c.documents
}

type carried struct {
	once      sync.Once
	documents []*Document
}

var carriedBy = check.PerResource(func(*check.Resource) *carried { return new(carried) })

func decodeAll(resource *check.Resource, carrier compute.Type) []*Document {
	var documents []*Document
	for _, holder := range prop.Root(resource.Inputs).Select(carrier.Data) {
		for _, property := range carrier.UserData {
			node := holder.Get(property.Name)
			if !node.Set() && !node.Unknown() {
				continue
			}
			d := &Document{URN: resource.URN, Node: node, Takes: property.Takes, Holder: holder, Image: holder.Get(carrier.Image)}
			d.InTemplate = carrier.Role == compute.LaunchTemplate
			if d.Reader.Family = FamilyOfImage(d.Image.Str()); !d.InTemplate || d.Image.Set() {
				d.Reader.Merger = Nobody
			}
			documents = append(documents, d.decode())
		}
	}
	return documents
}

// Carrying returns a launch template whose user data is already decoded for a reader, so that resource checks can judge
// bytes that belong to no stack. The data is as its reader gets it, not in base64.
func Carrying(data string, secret bool, reader Reader) *check.Resource {
	const token = "aws:ec2/launchTemplate:LaunchTemplate"
	inputs := property.NewMap(map[string]property.Value{"userData": property.New(base64.StdEncoding.EncodeToString([]byte(data))).WithSecret(secret)})
	resource := &check.Resource{URN: "urn:pulumi:check::check::" + token + "::template", Type: token, Name: "template", Inputs: inputs}
	d := &Document{URN: resource.URN, Node: prop.Root(inputs).Get("userData"), Takes: compute.Base64, Reader: reader}
	if reader.Merger == UnknownMerger {
		d.Image = prop.At("imageId", property.New(property.Computed))
	}
	c := carriedBy(resource)
	c.once.Do(func() { c.documents = []*Document{d.decode()} })
	return resource
}
