// Command bench measures the figures of docs/performance.md. Run it with `make bench`.
//
//	bench [-rounds N] [BENCHMARK ...]
package main

import (
	"flag"
	"fmt"
	"runtime"
	"slices"

	"github.com/plumbline-iac/plumbline/tests/rig"
)

// bench is one run's environment.
type bench struct {
	*rig.Env
	t      rig.T
	rounds int
}

type benchmark struct {
	name string
	run  func(bench)
}

// scale and bounds run before transform: a child's peak memory, as Linux reports it, is at least its parent's.
var benchmarks = []benchmark{
	{"pack", bench.pack},
	{"governed", bench.governed},
	{"audit", bench.audit},
	{"scale", bench.scale},
	{"bounds", bench.bounds},
	{"linear", bench.linear},
	{"lists", bench.lists},
	{"census", bench.census},
	{"transform", bench.transform},
	{"start", bench.start},
	{"bundle", bench.bundle},
	{"compile", bench.compile},
}

func main() {
	rounds := flag.Int("rounds", 5, "how many times to run each side of a comparison")
	flag.Parse()
	rig.Main(func(t rig.T) {
		if *rounds < 1 {
			t.Fatalf("-rounds must be at least 1")
		}
		for _, name := range flag.Args() {
			if !slices.ContainsFunc(benchmarks, func(b benchmark) bool { return b.name == name }) {
				t.Fatalf("there is no benchmark %q; docs/performance.md lists them", name)
			}
		}
		fmt.Printf("%s/%s, %d cores, %s. Medians of %d rounds, with the lowest and highest.\n",
			runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), runtime.Version(), *rounds)
		b := bench{Env: rig.New(t), t: t, rounds: *rounds}
		for _, each := range benchmarks {
			if flag.NArg() == 0 || slices.Contains(flag.Args(), each.name) {
				fmt.Printf("\n%s\n", each.name)
				each.run(b)
			}
		}
	})
}

func (b bench) check(err error) {
	if err != nil {
		b.t.Fatalf("%v", err)
	}
}
