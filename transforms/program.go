package transforms

import (
	"fmt"
	"reflect"
	"runtime"
	"weak"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/plumbline-iac/plumbline/autotag"
	"github.com/plumbline-iac/plumbline/internal/base/printable"
)

// program is what the scopes of one run of a Pulumi program share.
type program struct {
	ctx       *pulumi.Context
	chains    table[pulumi.Resource, *progress]
	records   table[identity, *record]
	providers table[name, providerInputs]
	said      table[string, bool]
}

// name is a resource's type and name.
type name struct{ typ, name string }

// identity tells resources apart with what both the program and the engine know of them before they have a URN.
type identity struct{ parent, self name }

func identityOf(parent pulumi.Resource, typ, resourceName string) identity {
	id := identity{self: name{typ, resourceName}}
	if parent != nil && parent.PulumiResourceType() != rootType {
		id.parent = name{parent.PulumiResourceType(), parent.PulumiResourceName()}
	}
	return id
}

const rootType = "pulumi:pulumi:Stack"

// programs holds each run weakly, since an Automation API process goes through many.
var programs table[uintptr, weak.Pointer[program]]

func programOf(ctx *pulumi.Context) *program {
	// Contexts made by WithValue are one run, and share their Log.
	key := reflect.ValueOf(ctx.Log).Pointer()
	var found *program
	programs.update(key, func(held weak.Pointer[program]) weak.Pointer[program] {
		if found = held.Value(); found != nil {
			return held
		}
		found = &program{ctx: ctx}
		runtime.AddCleanup(found, func(key uintptr) {
			programs.deleteIf(key, func(held weak.Pointer[program]) bool { return held.Value() == nil })
		}, key)
		return weak.Make(found)
	})
	return found
}

func (p *program) recordOf(id identity) *record {
	return p.records.update(id, func(existing *record) *record {
		if existing == nil {
			return &record{}
		}
		return existing
	})
}

// explain logs each reason for a skip once for each type: routine ones under --debug, and others always.
func (p *program) explain(resource autotag.Resource, skips []autotag.Skip) {
	for _, skip := range skips {
		what := "tags"
		if skip.Key != "" {
			what = fmt.Sprintf("tag %q", skip.Key)
		}
		if skip.Path != "" && skip.Path != "tags" {
			what += " at " + skip.Path
		}
		log := p.ctx.Log.Info
		if skip.Routine {
			log = p.ctx.Log.Debug
		}
		p.sayOnce(log, resource.Type+what+skip.Reason,
			fmt.Sprintf("auto-tags: no %s added to %s %q, or others like it: %s", what, resource.Type, resource.Name, skip.Reason))
	}
}

func (p *program) sayOnce(log func(string, *pulumi.LogArgs) error, topic, message string) {
	first := false
	p.said.update(topic, func(said bool) bool { first = !said; return true })
	if first {
		_ = log(printable.Line(message), nil) // a lost note is no reason to fail a deployment
	}
}
