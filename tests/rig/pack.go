package rig

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"
)

// PolicyPack is a --policy-pack argument with its config.
type PolicyPack struct {
	// Path is a binary, or a folder with a PulumiPolicy.yaml. Empty means the plumbline binary.
	Path string
	// Config is the text of the config file. Empty means the defaults.
	Config string
}

// Pack is the plumbline binary with a config, which may be empty.
func Pack(config string) PolicyPack { return PolicyPack{Config: config} }

func (e *Env) packFiles(packs []PolicyPack) (paths, configs []string) {
	e.t.Helper()
	for _, pack := range packs {
		if pack.Path == "" {
			pack.Path = Plumbline(e.t)
		}
		paths = append(paths, pack.Path)
		configs = append(configs, e.WriteFile("policy-config.json", cmp.Or(pack.Config, "{}")))
	}
	return paths, configs
}

// PackArgs are the CLI's flags for the packs.
func (e *Env) PackArgs(packs ...PolicyPack) []string {
	e.t.Helper()
	var args []string
	paths, configs := e.packFiles(packs)
	for i, path := range paths {
		args = append(args, "--policy-pack", path, "--policy-pack-config", configs[i])
	}
	return args
}

// Analyze runs `pulumi policy analyze` on an exported stack.
func (e *Env) Analyze(stateFile string, packs ...PolicyPack) *Result {
	e.t.Helper()
	out := e.Pulumi(e.Home, append([]string{"policy", "analyze", "--json", "--file", stateFile}, e.PackArgs(packs...)...)...)
	result := &Result{t: e.t, Text: out.String()}
	if out.Code != 0 {
		result.Err = fmt.Errorf("exit status %d: %s", out.Code, out.Stderr)
	}
	for line := range strings.Lines(out.Stdout) {
		if strings.HasPrefix(line, "{") {
			var event apitype.EngineEvent
			must(e.t, json.Unmarshal([]byte(line), &event))
			result.add(event)
		}
	}
	return result
}
