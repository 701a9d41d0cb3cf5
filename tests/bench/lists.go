package main

import (
	"encoding/json"
	"fmt"
	"time"

	"github.com/plumbline-iac/plumbline/tests/rig"
)

// lists times an audit whose required-tags has a long exclude or baseline.
func (b bench) lists() {
	const entries = 7700
	var urns, patterns []string
	baseline := map[string][]string{}
	for i := range entries {
		each := mixed[i%len(mixed)]
		name := each.nameIn(i / len(mixed))
		urn := string(urnOf(each.token, name))
		urns, patterns, baseline[urn] = append(urns, urn), append(patterns, "*::"+name), []string{"tags: missing-key Team"}
	}
	state, binary := b.export(mixed, 10000), rig.Plumbline(b.t)
	job := func(key string, value any) func() time.Duration {
		config, err := json.Marshal(fields{"required-tags": fields{"keys": []string{"Owner", "Env"}, key: value}})
		b.check(err)
		path := b.WriteFile("config.json", string(config))
		return timed(func() { b.MustRun(b.Home, binary, "audit", "--config", path, state) })
	}
	times := interleave(b.rounds, job("exclude", []string{}), job("exclude", urns), job("exclude", patterns), job("baseline", baseline))
	for i, what := range []string{"excluded URNs", "excluded patterns", "baseline entries"} {
		reportRatio(fmt.Sprintf("audit with %d %s / none", entries, what), times[i+1], times[0], atMost(1.5))
	}
}
