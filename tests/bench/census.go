package main

import (
	"fmt"
	"path/filepath"

	"github.com/plumbline-iac/plumbline/tests/rig"
)

func (b bench) census() {
	stacks := b.fleet(200, 60)
	times := interleave(b.rounds, b.auditJob(stacks), b.commandJob("tags", packConfig, stacks))
	reportRatio("census / audit, 200 stacks", times[1], times[0], atMost(1))
	page := b.MustRun(b.Home, rig.Plumbline(b.t), "tags", "--format", "html", b.fleet(200, 500))
	report("census page for 100000 resources, MB", series{float64(len(page)) / 1e6}, atMost(10), "")
}

// fleet writes a folder of stacks, in which each resource that takes a map of tags has a Name of its own.
func (b bench) fleet(stacks, resources int) (folder string) {
	folder = b.t.TempDir()
	for i := range stacks {
		stack := fmt.Sprint("stack-", i)
		named := make([]kind, len(mixed))
		for k, each := range mixed {
			named[k] = kind{each.token, each.name, func(set int) fields {
				inputs := each.inputs(set)
				if _, isMap := inputs["tags"].(fields); isMap {
					inputs["tags"] = fields{"Env": "prod", "Owner": fmt.Sprint("team-", i%12), "Name": stack + "-" + each.nameIn(set)}
				}
				return inputs
			}}
		}
		b.exportAs(filepath.Join(folder, stack+".json"), stack, named, resources)
	}
	return folder
}
