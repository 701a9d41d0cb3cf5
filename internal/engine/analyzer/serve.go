// Package analyzer serves a policy pack over Pulumi's analyzer protocol.
//
// It speaks the protocol itself because the SDK's policyx package builds its pack in ConfigureStack, which `pulumi policy
// analyze` and `publish` never call, and gives stack policies no configuration.
package analyzer

import (
	"context"
	"fmt"
	"io"
	"math"
	"net"
	"os"
	"runtime"
	"runtime/debug"
	"strconv"
	"strings"
	"time"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"

	"github.com/plumbline-iac/plumbline/check"
)

// EngineAddress returns the engine's address when the arguments are those of a plugin launch: logging and tracing flags,
// then host:port.
func EngineAddress(args []string) (string, bool) {
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case arg == "--tracing" || arg == "-tracing":
			i++
		case !strings.HasPrefix(arg, "-"):
			_, port, err := net.SplitHostPort(arg)
			if err == nil {
				_, err = strconv.ParseUint(port, 10, 16)
			}
			return arg, err == nil
		}
	}
	return "", false
}

// TuneRuntime sets up a process that is only an analyzer, unless the environment has its own settings.
func TuneRuntime() {
	// The analyzer keeps every resource's inputs, so frequent collections would mostly mark the same data again.
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(300)
	}
	// A call is tens of microseconds of work, less than it costs to wake a second thread for it.
	if os.Getenv("GOMAXPROCS") == "" {
		runtime.GOMAXPROCS(1)
	}
}

// Serve writes its port to stdout, and answers the engine until that cancels or dies.
func Serve(ctx context.Context, pack check.Pack, engineAddress string, stdout io.Writer) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	analyzer, err := newServer(pack, cancel)
	if err != nil {
		return err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	const window = 16 << 20
	rpc := grpc.NewServer(
		// AnalyzeStack carries a whole stack in one message.
		grpc.MaxRecvMsgSize(math.MaxInt32), grpc.ForceServerCodecV2(newLazyCodec()),
		// Workers spare each short call the growth of a new stack, and fixed windows the ping that sizes them.
		grpc.NumStreamWorkers(uint32(runtime.NumCPU())), grpc.StaticStreamWindowSize(window), grpc.StaticConnWindowSize(window),
	)
	pulumirpc.RegisterAnalyzerServer(rpc, analyzer)
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	if _, err := fmt.Fprintln(stdout, port); err != nil {
		return err
	}
	go func() {
		watch(ctx, engineAddress)
		// Long enough to answer the Cancel call itself.
		defer time.AfterFunc(time.Second, rpc.Stop).Stop()
		rpc.GracefulStop()
	}()
	return rpc.Serve(listener)
}

const watchInterval = 500 * time.Millisecond

// watch returns when ctx ends or the engine is gone. The engine's own connection cannot tell: gRPC closes an idle one,
// and a database can take longer than that to create.
func watch(ctx context.Context, engineAddress string) {
	// Three in a row, so that one dropped attempt on a busy machine does not end a deployment.
	const missesUntilDead = 3
	parent, reached, misses := os.Getppid(), false, 0
	ticker := time.NewTicker(watchInterval)
	defer ticker.Stop()
	for misses < missesUntilDead && os.Getppid() == parent {
		if connection, err := new(net.Dialer).DialContext(ctx, "tcp", engineAddress); err == nil {
			reached, misses = true, 0
			_ = connection.Close()
		} else if reached {
			misses++
		}
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
	}
}
