package transforms

import (
	"fmt"
	"reflect"
	"runtime"
	"strings"
	"sync"
	"weak"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/urn"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/plumbline-iac/plumbline/autotag"
	"github.com/plumbline-iac/plumbline/internal/base/printable"
)

// program is what the scopes of one run of a Pulumi program share.
type program struct {
	ctx *pulumi.Context
	// providers holds a func() resource.PropertyMap for each provider's URN, and said each topic that has been logged.
	providers, said sync.Map

	// mutex guards the rest, and every record.
	mutex             sync.Mutex
	byResource        map[pulumi.Resource]*record
	byName            map[name][]*record
	byURN             map[urn.URN]*record
	stackLinks        int
	declaredProviders map[pulumi.ProviderResource]bool
}

// programs holds each run weakly, since an Automation API process goes through many.
var (
	programs      = map[uintptr]weak.Pointer[program]{}
	programsMutex sync.Mutex
)

func programOf(ctx *pulumi.Context) *program {
	// Contexts made by WithValue are one run, and share their Log.
	key := reflect.ValueOf(ctx.Log).Pointer()
	programsMutex.Lock()
	defer programsMutex.Unlock()
	if running := programs[key].Value(); running != nil {
		return running
	}
	p := &program{
		ctx: ctx, byResource: map[pulumi.Resource]*record{}, byName: map[name][]*record{}, byURN: map[urn.URN]*record{},
		declaredProviders: map[pulumi.ProviderResource]bool{},
	}
	programs[key] = weak.Make(p)
	runtime.AddCleanup(p, func(key uintptr) {
		programsMutex.Lock()
		defer programsMutex.Unlock()
		if programs[key].Value() == nil {
			delete(programs, key)
		}
	}, key)
	return p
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
		p.sayOnce(log, resource.Type+what+skip.Reason, "auto-tags: no %s added to %s %q, or others like it: %s", what, resource.Type, resource.Name, inGo(skip))
	}
}

// inGo returns a skip's reason with its opt-in spelt as in Go, not as in the pack's config.
func inGo(skip autotag.Skip) string {
	if skip.Option == "" {
		return skip.Reason
	}
	function := strings.ToUpper(skip.Option[:1]) + strings.Replace(skip.Option[1:], "Ecs", "ECS", 1)
	return strings.Replace(skip.Reason, "the "+skip.Option+" option", "autotag."+function+"()", 1)
}

func (p *program) sayOnce(log func(string, *pulumi.LogArgs) error, topic, format string, args ...any) {
	if _, said := p.said.LoadOrStore(topic, true); !said {
		_ = log(printable.Line(fmt.Sprintf(format, args...)), nil) // a lost note is no reason to fail a deployment
	}
}
