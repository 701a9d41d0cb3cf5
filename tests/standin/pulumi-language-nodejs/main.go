// Command pulumi-language-nodejs is a stand-in for Pulumi's Node language host, which is not published as a Go module.
// Programs and packs start through the real entry points of @pulumi/pulumi, and a pack sits behind the SDK's own
// PolicyProxy, as under the real host. It has no debugger, code generation, plugin discovery or other package manager.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"strconv"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3"
	"github.com/pulumi/pulumi/sdk/v3/go/common/util/rpcutil"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/plumbline-iac/plumbline/tests/standin/langhost"
)

func main() {
	langhost.Main(func(base langhost.Base) pulumirpc.LanguageRuntimeServer { return &host{base} })
}

type host struct{ langhost.Base }

func (*host) GetRequiredPackages(context.Context, *pulumirpc.GetRequiredPackagesRequest) (*pulumirpc.GetRequiredPackagesResponse, error) {
	return &pulumirpc.GetRequiredPackagesResponse{}, nil
}

// node prepares one of the SDK's entry points, from the dependencies of the program in dir.
func node(ctx context.Context, dir, entryPoint string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "node", append([]string{"node_modules/@pulumi/pulumi/cmd/" + entryPoint}, args...)...)
	cmd.Dir = dir
	return cmd
}

func (h *host) Run(ctx context.Context, req *pulumirpc.RunRequest) (*pulumirpc.RunResponse, error) {
	config, configErr := json.Marshal(req.GetConfig())
	secretKeys, keysErr := json.Marshal(req.GetConfigSecretKeys())
	if err := errors.Join(configErr, keysErr); err != nil {
		return nil, err
	}
	info := req.GetInfo()
	cmd := node(ctx, info.GetProgramDirectory(), "run",
		"--monitor", req.GetMonitorAddress(), "--engine", h.Engine,
		"--organization", req.GetOrganization(), "--project", req.GetProject(), "--stack", req.GetStack(),
		"--root-directory", info.GetRootDirectory(), "--pwd", info.GetProgramDirectory(),
		"--dry-run="+strconv.FormatBool(req.GetDryRun()), "--parallel", strconv.Itoa(int(req.GetParallel())),
		info.GetEntryPoint())
	cmd.Env = append(cmd.Environ(), "PULUMI_NODEJS_TYPESCRIPT=true")
	if len(req.GetConfig()) > 0 {
		cmd.Env = append(cmd.Env, "PULUMI_CONFIG="+string(config))
	}
	if len(req.GetConfigSecretKeys()) > 0 {
		cmd.Env = append(cmd.Env, "PULUMI_CONFIG_SECRET_KEYS="+string(secretKeys))
	}
	return langhost.RunProgram(cmd), nil
}

func (*host) RunPlugin(req *pulumirpc.RunPluginRequest, stream pulumirpc.LanguageRuntime_RunPluginServer) error {
	ctx, dir := stream.Context(), req.GetInfo().GetProgramDirectory()
	streams, stdout, stderr, err := rpcutil.MakeRunPluginStreams(stream, false)
	if err != nil {
		return err
	}
	defer streams.Close()
	proxy, stdout, err := sdk.NewPolicyProxy(ctx, stdout)
	if err != nil {
		return err
	}
	if _, err := proxy.AwaitConfiguration(ctx); err != nil {
		return err
	}
	cmd := node(ctx, dir, "run-policy-pack", append(req.GetArgs(), dir)...)
	cmd.Env, cmd.Stdout, cmd.Stderr = req.GetEnv(), stdout, stderr
	if err := cmd.Start(); err != nil {
		return err
	}
	return proxy.Attach(ctx, cmd)
}

func (*host) InstallDependencies(req *pulumirpc.InstallDependenciesRequest, stream pulumirpc.LanguageRuntime_InstallDependenciesServer) error {
	cmd := exec.CommandContext(stream.Context(), "npm", "install", "--loglevel=error")
	cmd.Dir = req.GetInfo().GetProgramDirectory()
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", strings.Join(cmd.Args, " "), err, out)
	}
	return nil
}
