package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/plumbline-iac/plumbline/tests/rig"
)

// bundle times the whole pack behind each launcher. Both Node packs go through the language host and its proxy.
func (b bench) bundle() {
	node := rig.PolicyPack{Path: b.Bundle("nodejs"), Config: packConfig}
	golang := rig.PolicyPack{Path: b.Bundle("go"), Config: packConfig}
	oneRule := rig.PolicyPack{Path: b.t.TempDir()}
	b.check(os.CopyFS(oneRule.Path, os.DirFS(rig.Path("tests", "node", "one-rule"))))
	b.check(os.WriteFile(filepath.Join(oneRule.Path, "PulumiPolicy.yaml"), []byte("runtime: nodejs\n"), 0o600))
	b.LinkNodeModules(oneRule.Path, "@pulumi/pulumi", "@pulumi/policy")

	for _, resources := range []int{1, 1000} {
		state := b.export(mixed, resources)
		// The first run of a Go bundle fills the build cache.
		b.analyzeJob(state, golang)()
		times := interleave(b.rounds, b.analyzeJob(state, oneRule), b.analyzeJob(state, node), b.analyzeJob(state, golang))
		reportRatio(fmt.Sprintf("Node bundle / one Node rule, %d resources", resources), times[1], times[0], atMost(1))
		reportRatio(fmt.Sprintf("Go bundle / one Node rule, %d resources", resources), times[2], times[0], noGoal)
	}

	archive := filepath.Join(b.t.TempDir(), "bundle.tar.gz")
	b.MustRun(node.Path, "tar", "--exclude", "node_modules", "-czf", archive, ".")
	report("one platform's bundle, MB to download", series{b.megabytes(os.Stat(archive))}, noGoal,
		fmt.Sprintf("%.1f MB unpacked", b.megabytes(os.Stat(rig.Plumbline(b.t)))))
}

func (b bench) megabytes(file fs.FileInfo, err error) float64 {
	b.check(err)
	return float64(file.Size()) / 1e6
}
