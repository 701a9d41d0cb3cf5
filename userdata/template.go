package userdata

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/plumbline-iac/plumbline/internal/build"
)

// FromTemplate returns base64 user data from the contents of a file with slots such as <CLUSTER>, filled from the value
// of that name. A slot without a value and a value without a slot are errors.
//
// A value is a string, a number or a boolean. It is quoted as its place in the file's YAML, TOML or shell script
// needs, and where no quoting would keep it text, that is an error.
func FromTemplate(template []byte, values pulumi.Map) pulumi.StringOutput {
	return Builder{}.FromTemplate(template, values)
}

// FromTemplate is the function [FromTemplate] with the Builder's options.
func (b Builder) FromTemplate(template []byte, values pulumi.Map) pulumi.StringOutput {
	return run(b, "FromTemplate", struct {
		Template string
		Values   pulumi.Map
	}{string(template), values}, build.FromTemplate)
}
