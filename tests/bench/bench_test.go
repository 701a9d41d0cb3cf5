package main

import (
	"slices"
	"testing"
	"time"

	"github.com/plumbline-iac/plumbline/tests/rig"
)

// A pack that skipped the benchmark's stack, or drowned in findings, would give a meaningless figure.
func TestThePackReallyChecksTheBenchmarkStack(t *testing.T) {
	t.Parallel()
	b := bench{Env: rig.New(t), t: t}
	state := b.export(mixed, 2*len(mixed))

	b.Analyze(state, rig.Pack(packConfig)).MustBeClean()
	b.Analyze(state, rig.Pack(`{"required-tags": {"keys": ["CostCenter"]}}`)).MustBeBlockedBy("tag-propagation")
	b.Analyze(state, b.idle()).MustBeClean()
}

func TestTheBenchmarkProgramIsReallyTagged(t *testing.T) {
	t.Parallel()
	b := bench{Env: rig.New(t), t: t}
	pack := rig.Pack(`{"required-tags": {"keys": ["CostCenter"]}, "tag-propagation": "disabled"}`)
	result := b.Inline("tagged", b.program(len(mixed), registerAutoTags)).Preview(pack).MustBeClean()
	for _, policy := range []string{"required-tags", "user-data-syntax", "unresolved-output"} {
		if got := result.Verdict("template-0", policy); got != rig.Passed {
			t.Errorf("%s on a template: %s", policy, got)
		}
	}
}

func TestInterleaveRotatesTheOrderAndPairsTheRounds(t *testing.T) {
	var order []time.Duration
	job := func(takes time.Duration) func() time.Duration {
		return func() time.Duration {
			order = append(order, takes/time.Second)
			return takes
		}
	}
	times := interleave(2, job(2*time.Second), job(3*time.Second))
	if want := []time.Duration{2, 3, 3, 2}; !slices.Equal(order, want) {
		t.Errorf("got the order %d, want %d", order, want)
	}
	if got := times[1].over(times[0]).median(); got != 1.5 {
		t.Errorf("got the ratio %g, want 1.5", got)
	}
}
