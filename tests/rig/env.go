// Package rig runs Pulumi programs and policy packs on the real Pulumi CLI,
// with no AWS account, no login and no trace in the user's own Pulumi state.
//
//	env := rig.New(t)
//	stack := env.Inline("shop", program) // or env.Project("examples/group-tags")
//	result := stack.Up(rig.Pack(`{"required-tags": {"keys": ["Owner"]}}`))
//	result.MustSucceed()                 // or look at result.Err and result.Violations
//	tags := stack.Export().Resource("web").Inputs["tags"]
//
// A fault of the rig stops the test. A failed deployment does not: it is an
// outcome, found in [Result.Err]. Environments share nothing but binaries, so
// tests may run in parallel.
//
// The plugins on the environment's PATH are the stand-ins of tests/standin.
// The go command does not see a test's dependence on them or on the pack's
// binary, so run tests with -count=1.
package rig

import (
	"bytes"
	"context"
	"errors"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// T is the part of [testing.TB] that the rig uses, so that a main package can use the rig too.
type T interface {
	Helper()
	Fatalf(format string, args ...any)
	TempDir() string
	Context() context.Context
}

// Env is an isolated Pulumi installation: a file backend and a PULUMI_HOME in
// a temporary folder, fake AWS keys, and the stand-in plugins.
type Env struct {
	// Backend is the folder of the file backend.
	Backend string
	// Home is PULUMI_HOME.
	Home string

	t    T
	vars map[string]string
}

// Passphrase encrypts the secrets of every stack.
const Passphrase = "rig"

// New makes an environment, and builds the stand-ins if they are stale.
func New(t T) *Env {
	t.Helper()
	e := &Env{Backend: t.TempDir(), Home: t.TempDir(), t: t, vars: inheritedVars()}
	maps.Copy(e.vars, map[string]string{
		"PULUMI_BACKEND_URL":                          "file://" + filepath.ToSlash(e.Backend),
		"PULUMI_HOME":                                 e.Home,
		"PULUMI_CONFIG_PASSPHRASE":                    Passphrase,
		"PULUMI_SKIP_UPDATE_CHECK":                    "true",
		"PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION": "true",
		"PULUMI_API":                                  closedPort,
		"CHECKPOINT_DISABLE":                          "1",
		"STANDIN_SOURCE_ROOT":                         Path(),
		"STANDIN_BINARIES":                            toolPath("programs"),

		"AWS_ACCESS_KEY_ID":           "testing",
		"AWS_SECRET_ACCESS_KEY":       "testing",
		"AWS_REGION":                  "us-east-1",
		"AWS_ENDPOINT_URL":            closedPort,
		"AWS_EC2_METADATA_DISABLED":   "true",
		"AWS_CONFIG_FILE":             os.DevNull,
		"AWS_SHARED_CREDENTIALS_FILE": os.DevNull,
	})
	// The language host goes last, so that Pulumi's own is used where it is installed.
	e.vars["PATH"] += string(os.PathListSeparator) + filepath.Dir(Build(t, "tests/standin/pulumi-language-go"))
	e.UsePlugin(Build(t, "tests/standin/pulumi-resource-fleet"))
	e.UsePlugin(Build(t, "tests/standin/pulumi-resource-aws"))
	return e
}

// closedPort is where a client that should make no call is sent.
const closedPort = "http://127.0.0.1:1"

// inheritedVars is the process's environment without the user's Pulumi, AWS and Terraform settings.
func inheritedVars() map[string]string {
	vars := map[string]string{}
	for _, entry := range os.Environ() {
		name, value, _ := strings.Cut(entry, "=")
		if family, _, _ := strings.Cut(name, "_"); !slices.Contains([]string{"PULUMI", "AWS", "TF"}, family) {
			vars[name] = value
		}
	}
	return vars
}

// Setenv sets a variable for every later command.
func (e *Env) Setenv(name, value string) { e.vars[name] = value }

// UsePlugin puts a plugin's folder first on PATH.
func (e *Env) UsePlugin(binary string) {
	e.vars["PATH"] = filepath.Dir(binary) + string(os.PathListSeparator) + e.vars["PATH"]
}

// WriteFile writes a file in a new temporary folder, and returns its path.
func (e *Env) WriteFile(name, content string) string {
	e.t.Helper()
	path := filepath.Join(e.t.TempDir(), name)
	must(e.t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

// Output is what a command printed, and its exit status.
type Output struct {
	Stdout, Stderr string
	Code           int
}

// String is both streams.
func (o Output) String() string { return o.Stdout + o.Stderr }

// Pulumi runs the Pulumi CLI in dir.
func (e *Env) Pulumi(dir string, args ...string) Output {
	e.t.Helper()
	return e.Run(dir, Pulumi(e.t), append([]string{"--non-interactive"}, args...)...)
}

// Plumbline runs the plumbline binary in dir.
func (e *Env) Plumbline(dir string, args ...string) Output {
	e.t.Helper()
	return e.Run(dir, Plumbline(e.t), args...)
}

// Run runs a program in dir. Only a failure to start it stops the test.
func (e *Env) Run(dir, program string, args ...string) Output {
	e.t.Helper()
	var stdout, stderr bytes.Buffer
	cmd := e.Command(dir, program, args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	err := cmd.Run()
	if _, exited := errors.AsType[*exec.ExitError](err); !exited {
		must(e.t, err)
	}
	return Output{Stdout: stdout.String(), Stderr: stderr.String(), Code: cmd.ProcessState.ExitCode()}
}

// MustRun is [Env.Run] for a command that has to succeed. It returns standard output.
func (e *Env) MustRun(dir, program string, args ...string) string {
	e.t.Helper()
	out := e.Run(dir, program, args...)
	if out.Code != 0 {
		e.t.Fatalf("%s %s: exit status %d\n%s", program, strings.Join(args, " "), out.Code, out)
	}
	return out.Stdout
}

// Command prepares a command that runs in dir with the environment's variables.
func (e *Env) Command(dir, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(e.t.Context(), program, args...)
	cmd.Dir = dir
	// An interrupt lets the CLI stop its plugins.
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.WaitDelay = 10 * time.Second
	for name, value := range e.vars {
		if name != "PWD" {
			cmd.Env = append(cmd.Env, name+"="+value)
		}
	}
	return cmd
}

func must(t T, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("rig: %v", err)
	}
}
