// Package policies is Plumbline's CrossGuard policy pack, and the means to serve it with policies of your own.
//
//	func main() {
//		policies.Serve(policies.Pack{Name: "acme", Version: "1.0.0", Policies: append(policies.All(), noPublicIPs)})
//	}
//
// Package check has the types that a policy is written with. [TagsOf], [UserDataOf] and [TemplatesOf] give it what
// Plumbline's own policies read.
package policies

import (
	"context"
	"fmt"
	"os"

	"github.com/plumbline-iac/plumbline/internal/cli"
	"github.com/plumbline-iac/plumbline/internal/engine/analyzer"
	"github.com/plumbline-iac/plumbline/internal/rules/bootrules"
	"github.com/plumbline-iac/plumbline/internal/rules/tagrules"
)

//go:generate go run ../internal/dev/gen/docs

// All returns Plumbline's policies. Later releases may add to the list.
func All() []Policy {
	return append(tagrules.All(), bootrules.All()...)
}

// Serve is a pack's whole main function, and does not return. Started by the Pulumi engine, the program is the analyzer.
// Started by a person, it is the plumbline command line, with this pack's policies.
func Serve(pack Pack) {
	engineAddress, isPlugin := analyzer.EngineAddress(os.Args[1:])
	if !isPlugin {
		os.Exit(cli.Main(pack, os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
	}
	analyzer.TuneRuntime()
	if err := analyzer.Serve(context.Background(), pack, engineAddress, os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "error:", err)
		os.Exit(2)
	}
	os.Exit(0)
}
