package main

import (
	"bufio"
	"fmt"
	"strings"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/common/util/rpcutil"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/plumbline-iac/plumbline/tests/rig"
)

// The benchmarks of what a runner pays before the first resource.

func (b bench) start() {
	// The analyzer watches the engine, so there has to be one.
	stop := make(chan bool)
	defer close(stop)
	engine, err := rpcutil.ServeWithOptions(rpcutil.ServeOptions{Cancel: stop})
	b.check(err)
	address := fmt.Sprintf("127.0.0.1:%d", engine.Port)

	// A start is short and easily disturbed, so it gets more rounds.
	times := interleave(10*b.rounds, b.firstCallJob(b.idle().Path, address), b.firstCallJob(rig.Plumbline(b.t), address))
	delay := times[1].combine(times[0], func(pack, idle float64) float64 { return 1000 * (pack - idle) })
	report("first answer, ms later than idle", delay, atMost(20),
		fmt.Sprintf("%.1f ms - %.1f ms", 1000*times[1].median(), 1000*times[0].median()))
}

func (b bench) firstCallJob(binary, engine string) func() time.Duration {
	return func() time.Duration {
		cmd := b.Command(b.Home, binary, engine)
		stdout, err := cmd.StdoutPipe()
		b.check(err)
		started := time.Now()
		b.check(cmd.Start())
		defer func() {
			b.check(cmd.Process.Kill())
			_ = cmd.Wait() // It reports the kill.
		}()
		port, err := bufio.NewReader(stdout).ReadString('\n')
		b.check(err)
		conn, err := grpc.NewClient("127.0.0.1:"+strings.TrimSpace(port), grpc.WithTransportCredentials(insecure.NewCredentials()))
		b.check(err)
		defer conn.Close()
		_, err = pulumirpc.NewAnalyzerClient(conn).GetAnalyzerInfo(b.t.Context(), &emptypb.Empty{})
		b.check(err)
		return time.Since(started)
	}
}

// compile runs once, and with the modules already downloaded.
func (b bench) compile() {
	packages := strings.Count(b.MustRun(rig.Path(), "go", "list", "-deps", "."), "\n")
	cache := b.t.TempDir()
	for _, state := range []string{"an empty", "a full"} {
		cmd := b.Command(rig.Path(), "go", "build", "-o", b.t.TempDir(), ".")
		cmd.Env = append(cmd.Env, "GOCACHE="+cache)
		took := timed(func() { b.check(cmd.Run()) })()
		cpu := cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
		report("go build with "+state+" cache, s", series{took.Seconds()}, noGoal, fmt.Sprintf("%.0f CPU s, %d packages", cpu.Seconds(), packages))
	}
}
