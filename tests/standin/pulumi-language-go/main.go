// Command pulumi-language-go is a stand-in for Pulumi's Go language host, which
// is not published as a Go module. It runs the commands that the real one runs:
// `go build` and then the binary, for programs and policy packs, and
// `go mod tidy -compat=1.18` to install dependencies. It has no debugger, code
// generation or runtime options.
package main

import (
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/plumbline-iac/plumbline/tests/standin/langhost"
)

func main() {
	langhost.Main(func(base langhost.Base) pulumirpc.LanguageRuntimeServer { return &host{base} })
}
