package main

import (
	"context"
	"fmt"
	"net/netip"
	"net/url"
	"os"
	"os/exec"
	"syscall"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/vendored/tfplugin5"
	"google.golang.org/grpc"
)

// connection is the client half of a go-plugin plugin.
type connection struct {
	plugin.NetRPCUnsupportedPlugin
	client tfplugin5.ProviderClient
}

var _ plugin.GRPCPlugin = (*connection)(nil)

func (*connection) GRPCServer(*plugin.GRPCBroker, *grpc.Server) error { return nil }

func (c *connection) GRPCClient(_ context.Context, _ *plugin.GRPCBroker, conn *grpc.ClientConn) (any, error) {
	c.client = tfplugin5.NewProviderClient(conn)
	return c.client, nil
}

func startProvider(binary, endpoint string) (tfplugin5.ProviderClient, error) {
	if !onLoopback(endpoint) {
		return nil, fmt.Errorf("AWS_ENDPOINT_URL is %q, and must be a loopback address", endpoint)
	}
	cmd := exec.Command(binary)
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	// Some services put a prefix on the endpoint's host. With moto as the proxy, those calls stay local too.
	cmd.Env = append(os.Environ(), "HTTP_PROXY="+endpoint, "HTTPS_PROXY="+endpoint, "NO_PROXY=", "no_proxy=")

	var conn connection
	process, err := plugin.NewClient(&plugin.ClientConfig{
		HandshakeConfig: plugin.HandshakeConfig{
			ProtocolVersion:  5,
			MagicCookieKey:   "TF_PLUGIN_MAGIC_COOKIE",
			MagicCookieValue: "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2",
		},
		Plugins:          plugin.PluginSet{"provider": &conn},
		AllowedProtocols: []plugin.Protocol{plugin.ProtocolGRPC},
		Cmd:              cmd,
		SkipHostEnv:      true,
		Logger:           hclog.NewNullLogger(),
	}).Client()
	if err != nil {
		return nil, fmt.Errorf("starting TF_AWS_PROVIDER %q: %w", binary, err)
	}
	_, err = process.Dispense("provider")
	return conn.client, err
}

func onLoopback(endpoint string) bool {
	parsed, err := url.Parse(endpoint)
	if err != nil {
		return false
	}
	address, err := netip.ParseAddr(parsed.Hostname())
	return err == nil && address.IsLoopback()
}
