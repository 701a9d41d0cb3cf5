package main

import (
	"fmt"
	"os"
	"runtime"
	"syscall"
	"time"

	"github.com/plumbline-iac/plumbline/tests/rig"
)

// The benchmarks on saved state.

const packConfig = `{"required-tags": {"keys": ["Owner", "Env"]}}`

func (b bench) idle() rig.PolicyPack { return rig.PolicyPack{Path: rig.Build(b.t, "tests/bench/idle")} }

func (b bench) analyzeJob(state string, pack rig.PolicyPack) func() time.Duration {
	args := append([]string{"policy", "analyze", "--non-interactive", "--file", state}, b.PackArgs(pack)...)
	return timed(func() { b.MustRun(b.Home, rig.Pulumi(b.t), args...) })
}

func (b bench) auditArgs(state string) []string {
	return []string{"audit", "--config", b.WriteFile("config.json", packConfig), state}
}

func (b bench) auditJob(state string) func() time.Duration {
	return b.commandJob("audit", packConfig, state)
}

func (b bench) commandJob(command, config, state string) func() time.Duration {
	binary, args := rig.Plumbline(b.t), []string{command, "--config", b.WriteFile("config.json", config), state}
	return timed(func() { b.MustRun(b.Home, binary, args...) })
}

func (b bench) pack() {
	for _, resources := range []int{1000, 10000} {
		state := b.export(mixed, resources)
		times := interleave(b.rounds,
			b.analyzeJob(state, b.idle()),
			b.analyzeJob(state, rig.Pack(packConfig)),
			b.analyzeJob(state, rig.PolicyPack{Path: rig.Path("tests", "node", "one-rule", "start")}))
		reportRatio(fmt.Sprintf("whole pack / idle, %d resources", resources), times[1], times[0], atMost(1.05))
		reportRatio(fmt.Sprintf("one Node rule / idle, %d resources", resources), times[2], times[0], noGoal)
	}
}

func (b bench) audit() {
	state := b.export(mixed, 10000)
	times := interleave(b.rounds, b.analyzeJob(state, b.idle()), b.auditJob(state))
	reportRatio("idle in the engine / audit, 10000 resources", times[0], times[1], atLeast(25))
}

func (b bench) scale() {
	large := b.export(mixed, 100000)
	file, err := os.Stat(large)
	b.check(err)
	var memory series
	binary, args := rig.Plumbline(b.t), b.auditArgs(large)
	times := interleave(b.rounds, b.auditJob(b.export(mixed, 10000)), timed(func() {
		cmd := b.Command(b.Home, binary, args...)
		b.check(cmd.Run())
		memory = append(memory, float64(peakMemory(cmd.ProcessState))/float64(file.Size()))
	}))
	reportRatio("audit of 100000 / 10000 resources", times[1], times[0], atMost(12))
	report("peak memory / file size", memory, atMost(8), fmt.Sprintf("a file of %d MB", file.Size()/1e6))
}

// peakMemory is in bytes.
func peakMemory(process *os.ProcessState) int64 {
	usage, _ := process.SysUsage().(*syscall.Rusage)
	if runtime.GOOS == "darwin" {
		return usage.Maxrss
	}
	return usage.Maxrss * 1024
}

func (b bench) linear() {
	times := interleave(b.rounds, b.auditJob(b.export(fleet, 1000*len(fleet))), b.auditJob(b.export(fleet, 10000*len(fleet))))
	reportRatio("audit of 10000 / 1000 templates with groups", times[1], times[0], atMost(12))
	times = interleave(b.rounds, b.mergeJob(2000), b.mergeJob(20000))
	// Sorting the keys makes it a little more than ten.
	reportRatio("merge of 20000 / 2000 tags", times[1], times[0], atMost(15))
	times = interleave(b.rounds, b.tomlJob(2000), b.tomlJob(20000))
	reportRatio("TOML of 20000 / 2000 keys", times[1], times[0], atMost(15))
}
