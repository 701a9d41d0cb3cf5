package rig

import (
	"context"
	"fmt"
	"os"
	"os/signal"
)

// Main runs the body of a command that uses the rig, removes its temporary
// folders, and exits with status 1 if it called Fatalf.
func Main(body func(T)) {
	scratch, err := os.MkdirTemp("", "plumbline-")
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	p := &program{ctx: ctx, scratch: scratch}
	defer p.clean()
	body(p)
}

// program is the [T] of a command.
type program struct {
	ctx     context.Context
	scratch string
}

func (*program) Helper() {}

func (p *program) Context() context.Context { return p.ctx }

func (p *program) Fatalf(format string, args ...any) {
	fmt.Fprintf(os.Stderr, format+"\n", args...)
	p.clean()
	os.Exit(1)
}

func (p *program) clean() {
	if err := os.RemoveAll(p.scratch); err != nil {
		fmt.Fprintln(os.Stderr, err)
	}
}

func (p *program) TempDir() string {
	dir, err := os.MkdirTemp(p.scratch, "")
	must(p, err)
	return dir
}
