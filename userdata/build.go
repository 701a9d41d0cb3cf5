package userdata

import (
	"encoding/base64"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/plumbline-iac/plumbline/internal/base/prop"
	"github.com/plumbline-iac/plumbline/internal/gosdk/resolve"
	"github.com/plumbline-iac/plumbline/internal/rules/probe"
)

// build resolves args, renders them, checks the result and encodes it. In a preview render sees what is known so far
// and leaves the rest out, so that a fault in the known values does not wait for the update.
func build(name string, family probe.Family, args any, render func(args resolve.Value) (string, error)) pulumi.StringOutput {
	return resolve.Text("userdata."+name, args, func(scope *resolve.Scope, args resolve.Value) (string, error) {
		data, err := render(args)
		if err != nil || data == "" {
			return "", err
		}
		target := probe.Target{Family: family, Merged: family != probe.Unknown && args.Field("Cluster").Kind == resolve.Null}
		if err := selfCheck(data, target, scope); err != nil {
			return "", err
		}
		return base64.StdEncoding.EncodeToString([]byte(data)), nil
	})
}

// show words a value for an error.
func show(v resolve.Value) string {
	if !v.Secret && !v.Known() {
		return "[unknown]"
	}
	return prop.Quote(v.Text(), v.Secret)
}
