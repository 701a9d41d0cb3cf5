// Package boot decodes user data, once, into the structure that every policy shares: its layers of base64 and gzip,
// its MIME parts, and the position of each.
package boot

import (
	"strings"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/base/prop"
)

// Takes is what a property takes.
type Takes int

const (
	// Text is encoded by the provider, unless it already decodes as base64.
	Text Takes = iota
	// Base64 is passed to AWS as it is.
	Base64
	// ProbablyBase64 is Base64 by CloudFormation's documentation, with no report of a refusal.
	ProbablyBase64
)

type carrier struct {
	// list names a top-level list whose items hold the properties, and holder a top-level object that does.
	list, holder string
	properties   []carried
	image        string
}

type carried struct {
	name  string
	takes Takes
}

var textOrBase64 = []carried{{"userData", Text}, {"userDataBase64", Base64}}

var carriers = map[string]carrier{
	"aws:ec2/launchTemplate:LaunchTemplate":           {properties: []carried{{"userData", Base64}}, image: "imageId"},
	"aws:ec2/instance:Instance":                       {properties: textOrBase64, image: "ami"},
	"aws:ec2/spotInstanceRequest:SpotInstanceRequest": {properties: textOrBase64, image: "ami"},
	"aws:ec2/launchConfiguration:LaunchConfiguration": {properties: textOrBase64, image: "imageId"},
	"aws:ec2/spotFleetRequest:SpotFleetRequest":       {list: "launchSpecifications", properties: []carried{{"userData", Text}}, image: "ami"},
	"aws:imagebuilder/imageRecipe:ImageRecipe":        {properties: []carried{{"userDataBase64", Base64}}, image: "parentImage"},
	"aws-native:ec2:LaunchTemplate":                   {holder: "launchTemplateData", properties: []carried{{"userData", Base64}}, image: "imageId"},
	"aws-native:ec2:Instance":                         {properties: []carried{{"userData", ProbablyBase64}}, image: "imageId"},
	"aws-native:autoscaling:LaunchConfiguration":      {properties: []carried{{"userData", ProbablyBase64}}, image: "imageId"},
	"aws-native:ec2:SpotFleet": {
		holder: "spotFleetRequestConfigData", list: "launchSpecifications", properties: []carried{{"userData", ProbablyBase64}}, image: "imageId",
	},
	"aws-native:imagebuilder:ImageRecipe": {holder: "additionalInstanceConfiguration", properties: []carried{{"userDataOverride", Base64}}, image: "parentImage"},
}

// Of returns the user data in a resource's inputs.
func Of(resource *check.Resource) []*Document {
	if _, carries := carriers[resource.Type]; !carries {
		return nil
	}
	return shared(resource)
}

var shared = check.PerResource(func(resource *check.Resource) []*Document {
	c := carriers[resource.Type]
	holder := prop.Root(resource.Inputs)
	for _, key := range []string{c.holder, c.list} {
		if key != "" {
			holder = holder.Get(key)
		}
	}
	holders := []prop.Node{holder}
	for _, item := range holder.Items() {
		holders = append(holders, item)
	}
	var documents []*Document
	for _, holder := range holders {
		for _, property := range c.properties {
			if node := holder.Get(property.name); node.Set() || node.Unknown() {
				document := Decode(node, property.takes)
				document.URN, document.Image = resource.URN, holder.Get(c.image)
				document.MayMerge = strings.HasSuffix(resource.Type, ":LaunchTemplate") && !document.Image.Set()
				documents = append(documents, document)
			}
		}
	}
	return documents
})
