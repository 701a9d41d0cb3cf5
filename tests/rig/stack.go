package rig

import (
	"path/filepath"

	"github.com/pulumi/pulumi/sdk/v3/go/auto"
	"github.com/pulumi/pulumi/sdk/v3/go/auto/events"
	"github.com/pulumi/pulumi/sdk/v3/go/auto/optpreview"
	"github.com/pulumi/pulumi/sdk/v3/go/auto/optup"
	"github.com/pulumi/pulumi/sdk/v3/go/common/tokens"
	"github.com/pulumi/pulumi/sdk/v3/go/common/workspace"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

// StackName is the name of every stack. Two stacks in one [Env] need different projects.
const StackName = "dev"

// Stack is a new, empty stack and its program.
type Stack struct {
	// Auto is the Automation API's stack, for what the rig does not wrap.
	Auto auto.Stack
	// Dir is the temporary folder that holds Pulumi.yaml and the stack's config.
	Dir string

	env        *Env
	transcript *transcript
}

// Inline makes a stack whose program runs in this process.
func (e *Env) Inline(project string, program pulumi.RunFunc) *Stack {
	e.t.Helper()
	settings := workspace.Project{Name: tokens.PackageName(project), Runtime: workspace.NewProjectRuntimeInfo("go", nil)}
	return e.newStack(auto.Project(settings), auto.Program(program))
}

// Project makes a stack for the Pulumi project in a folder, which is absolute
// or given from the root of the repository. Nothing is written to that folder.
func (e *Env) Project(folder string) *Stack {
	e.t.Helper()
	if !filepath.IsAbs(folder) {
		folder = Path(folder)
	}
	settings, err := workspace.LoadProject(filepath.Join(folder, "Pulumi.yaml"))
	must(e.t, err)
	settings.Main = filepath.Join(folder, settings.Main)
	return e.newStack(auto.Project(*settings))
}

func (e *Env) newStack(options ...auto.LocalWorkspaceOption) *Stack {
	e.t.Helper()
	s := &Stack{Dir: e.t.TempDir(), env: e, transcript: &transcript{}}
	command := automationCommand{env: e, binary: Pulumi(e.t), transcript: s.transcript}
	space, err := auto.NewLocalWorkspace(e.t.Context(), append(options, auto.WorkDir(s.Dir), auto.Pulumi(command))...)
	must(e.t, err)
	s.Auto, err = auto.NewStack(e.t.Context(), StackName, space)
	must(e.t, err)
	return s
}

// SetProgram replaces an inline stack's program.
func (s *Stack) SetProgram(program pulumi.RunFunc) { s.Auto.Workspace().SetProgram(program) }

// SetConfig sets a config value. Structured values, such as aws:defaultTags, are given as JSON.
func (s *Stack) SetConfig(key, value string) {
	s.env.t.Helper()
	must(s.env.t, s.Auto.SetConfig(s.env.t.Context(), key, auto.ConfigValue{Value: value}))
}

// SetSecret sets a secret config value.
func (s *Stack) SetSecret(key, value string) {
	s.env.t.Helper()
	must(s.env.t, s.Auto.SetConfig(s.env.t.Context(), key, auto.ConfigValue{Value: value, Secret: true}))
}

// Pulumi runs the CLI on the stack. An inline stack cannot be previewed or updated this way.
func (s *Stack) Pulumi(args ...string) Output {
	s.env.t.Helper()
	return s.env.Pulumi(s.Dir, args...)
}

// Preview runs `pulumi preview` with the given packs.
func (s *Stack) Preview(packs ...PolicyPack) *Result {
	s.env.t.Helper()
	paths, configs := s.env.packFiles(packs)
	return s.record(func(stream chan<- events.EngineEvent) error {
		_, err := s.Auto.Preview(s.env.t.Context(),
			optpreview.EventStreams(stream), optpreview.PolicyPacks(paths...), optpreview.PolicyPackConfigs(configs...))
		return err
	})
}

// Up runs `pulumi up` with the given packs. As always in the Automation API,
// there is no preview first.
func (s *Stack) Up(packs ...PolicyPack) *Result {
	s.env.t.Helper()
	paths, configs := s.env.packFiles(packs)
	var outputs auto.OutputMap
	result := s.record(func(stream chan<- events.EngineEvent) error {
		done, err := s.Auto.Up(s.env.t.Context(),
			optup.EventStreams(stream), optup.PolicyPacks(paths...), optup.PolicyPackConfigs(configs...))
		outputs = done.Outputs
		return err
	})
	result.Outputs = outputs
	return result
}

// record collects the events of an operation.
func (s *Stack) record(operation func(chan<- events.EngineEvent) error) *Result {
	result := &Result{t: s.env.t}
	stream, done := make(chan events.EngineEvent), make(chan error)
	go func() { done <- operation(stream) }()
	// The stream is not closed when the CLI fails before the engine starts, so only done ends the loop.
	for incoming := stream; ; {
		select {
		case event, open := <-incoming:
			if open {
				result.add(event.EngineEvent)
			} else {
				incoming = nil
			}
		case result.Err = <-done:
			result.Text = s.transcript.text
			return result
		}
	}
}
