// Package langhost holds what the stand-ins for Pulumi's language hosts share.
package langhost

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/common/constant"
	"github.com/pulumi/pulumi/sdk/v3/go/common/util/rpcutil"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/types/known/emptypb"
)

// Base is embedded by each host.
type Base struct {
	pulumirpc.UnimplementedLanguageRuntimeServer
	// Engine is the engine's address.
	Engine string
}

func (Base) GetPluginInfo(context.Context, *emptypb.Empty) (*pulumirpc.PluginInfo, error) {
	return &pulumirpc.PluginInfo{}, nil
}

// Main is a host's whole main function.
func Main(newHost func(Base) pulumirpc.LanguageRuntimeServer) {
	flag.Parse()
	engine := flag.Arg(0)
	if err := serve(engine, newHost(Base{Engine: engine})); err != nil {
		log.Fatal(err)
	}
}

func serve(engine string, host pulumirpc.LanguageRuntimeServer) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if err := rpcutil.Healthcheck(ctx, engine, time.Minute, stop); err != nil {
		return err
	}
	cancel := make(chan bool)
	context.AfterFunc(ctx, func() { close(cancel) })
	server, err := rpcutil.ServeWithOptions(rpcutil.ServeOptions{
		Cancel: cancel,
		Init: func(s *grpc.Server) error {
			pulumirpc.RegisterLanguageRuntimeServer(s, host)
			return nil
		},
	})
	if err != nil {
		return err
	}
	fmt.Println(server.Port)
	return <-server.Done
}

// RunProgram runs a Pulumi program, and words its end for the engine.
func RunProgram(cmd *exec.Cmd) *pulumirpc.RunResponse {
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	switch err := cmd.Run(); {
	case err == nil:
		return &pulumirpc.RunResponse{}
	case cmd.ProcessState.ExitCode() == constant.ExitStatusLoggedError:
		return &pulumirpc.RunResponse{Bail: true}
	default:
		return &pulumirpc.RunResponse{Error: "the program failed: " + err.Error()}
	}
}
