// Package ecs reads what user data tells the agent of an ECS container instance.
package ecs

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/base/shell"
	"github.com/plumbline-iac/plumbline/internal/base/yamltree"
	"github.com/plumbline-iac/plumbline/internal/boot"
	"github.com/plumbline-iac/plumbline/internal/boot/cloudinit"
)

// ConfigPath is the agent's file of settings on Linux.
const ConfigPath = "/etc/ecs/ecs.config"

// Agent is what a document's scripts and cloud-config do to the agent.
type Agent struct {
	Findings []check.Finding
	// Cluster is the name that ConfigPath ends up with, or nil if it has none or that is not known.
	Cluster *boot.Value
	// Opaque is set where something that is not understood may change ConfigPath.
	Opaque bool

	document *boot.Document
	// editsUnit reports whether the document may take the wait out of the ecs unit, which is the other known way out.
	editsUnit func() bool
	// settings has the last line for each key, and keys their order.
	settings map[string]setting
	keys     []string
}

// Read follows a document's commands. It returns nil if they have nothing to do with ECS.
func Read(document *boot.Document) *Agent {
	a := &Agent{document: document}
	for _, part := range document.Parts {
		if !strings.Contains(part.Body, ConfigPath) && !mayStartAgent(part.Body) {
			continue
		}
		if a.settings == nil {
			a.settings = map[string]setting{}
			a.editsUnit = sync.OnceValue(func() bool { return document.Mentions("cloud-final", "/system/ecs.service", "--job-mode") })
		}
		switch {
		case part.Spoilt || part.Jinja:
			a.Opaque = true
		case part.Kind == boot.CloudConfig:
			a.readCloudConfig(part)
		case part.IsShell():
			a.Opaque = a.Opaque || part.Script().Err != nil
			a.readScript(strings.ReplaceAll(part.Body, "\r\n", "\n"), func(line int) boot.Position { return part.At(line, 0) })
		default:
			a.Opaque = true
		}
	}
	if a.settings == nil {
		return nil
	}
	a.checkSettings()
	return a
}

var unitName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\becs\b`) })

func mayStartAgent(text string) bool {
	return strings.Contains(text, "ecs") && unitName().MatchString(text) && (strings.Contains(text, "systemctl") || strings.Contains(text, "service"))
}

func (a *Agent) report(finding check.Finding) { a.Findings = append(a.Findings, finding) }

func (a *Agent) readCloudConfig(part *boot.Part) {
	early, late := cloudinit.ScriptOf(part, "bootcmd"), cloudinit.ScriptOf(part, "runcmd")
	a.readScript(early.Text, early.At)
	for _, file := range yamltree.Items(yamltree.Get(part.YAML().Root, "write_files")) {
		switch content := yamltree.Get(file, "content"); {
		case yamltree.Text(yamltree.Get(file, "path")) != ConfigPath:
			a.Opaque = a.Opaque || strings.Contains(yamltree.Text(content), ConfigPath)
		case content == nil || yamltree.Get(file, "encoding") != nil:
			a.Opaque = true
		default:
			a.write(content.Value, false, func(line int) boot.Position { return part.At(yamltree.LineOf(content, line), 0) })
		}
	}
	a.readScript(late.Text, late.At)
}

// harmless are programs that change nothing in a file which they are given.
var harmless = []string{"cat", "grep", "chmod", "chown", "touch", "ls", "test", "[", "tee", "source", "."}

func (a *Agent) readScript(text string, at func(line int) boot.Position) {
	var written []string
	for _, step := range shell.Steps(text) {
		if len(a.Findings) >= maxFindings {
			a.Opaque = true
			return
		}
		a.checkStart(step, at)
		if step.File != ConfigPath {
			named := slices.ContainsFunc(step.Args, func(arg string) bool { return strings.Contains(arg, ConfigPath) }) && !slices.Contains(harmless, step.Args[0])
			a.Opaque = a.Opaque || named || strings.Contains(step.Output, ConfigPath) || strings.Contains(step.File, shell.Unknown)
			continue
		}
		keys := a.write(step.Output, step.Guarded, func(line int) boot.Position { return at(step.OutputLine + line - 1) })
		if step.Truncates && !step.Guarded {
			if step.Output != shell.Unknown {
				a.checkWiped(written, keys, at(step.Line))
			}
			written = nil
		}
		written = append(written, keys...)
	}
}

// checkWiped reports a > that takes away a key which the script wrote before.
func (a *Agent) checkWiped(before, after []string, at boot.Position) {
	kept := slices.Sorted(slices.Values(after))
	for _, key := range before {
		if _, isKept := slices.BinarySearch(kept, key); !isKept {
			a.report(at.Rule("ecs-config-wiped").Likely("this command empties ecs.config", "the agent will not get "+a.document.Quote(key), "append with >> or tee -a"))
			return
		}
	}
}

// checkStart reports a command that waits for the ecs unit, which itself waits for user data to end.
func (a *Agent) checkStart(step shell.Step, at func(line int) boot.Position) {
	has := func(words ...string) bool {
		return slices.ContainsFunc(step.Args, func(arg string) bool { return slices.Contains(words, arg) })
	}
	starts := has("start") || has("enable") && has("--now")
	if step.Args[0] != "systemctl" && step.Args[0] != "service" || !has("ecs", "ecs.service") || !starts && !has("restart") || has("--no-block") || step.Background {
		return
	}
	if a.editsUnit() {
		return
	}
	finding := at(step.Line).Rule("ecs-start-hangs").Finding("the script waits for the ecs unit to start", "the unit waits for user data to end, so the instance will never register",
		"remove the command, since the ECS AMIs start the agent, or use `systemctl enable --now --no-block ecs`")
	// Only `start` and `enable --now` have been reported, and without systemd `service` does not wait.
	finding.Likely = step.Guarded || !starts || step.Args[0] == "service"
	a.report(finding)
}
