package rig

import (
	"bytes"
	"context"
	"io"

	"github.com/blang/semver"
	"github.com/pulumi/pulumi/sdk/v3"
)

// automationCommand starts the CLI for the Automation API, whose own way would
// hand it the user's Pulumi and AWS variables.
type automationCommand struct {
	env    *Env
	binary string
	// transcript receives both streams of every command.
	transcript *transcript
}

func (c automationCommand) Version() semver.Version { return sdk.Version }

func (c automationCommand) Run(
	_ context.Context, dir string, stdin io.Reader, moreStdout, moreStderr []io.Writer, moreVars []string, args ...string,
) (string, string, int, error) {
	var stdout, stderr bytes.Buffer
	cmd := c.env.Command(dir, c.binary, append([]string{"--non-interactive"}, args...)...)
	cmd.Env = append(append(cmd.Env, moreVars...), "PULUMI_AUTOMATION_API=true")
	cmd.Stdin = stdin
	cmd.Stdout = io.MultiWriter(append(moreStdout, &stdout)...)
	cmd.Stderr = io.MultiWriter(append(moreStderr, &stderr)...)
	err := cmd.Run()
	if len(args) > 0 && args[0] != "stack" {
		c.transcript.text = stdout.String() + stderr.String()
	}
	return stdout.String(), stderr.String(), cmd.ProcessState.ExitCode(), err
}

// transcript holds what the last deployment printed. The Automation API keeps
// it from a failed one, and follows a good one with `pulumi stack` commands.
type transcript struct{ text string }
