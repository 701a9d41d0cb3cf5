package main

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"fmt"
	"strings"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/property"

	"github.com/plumbline-iac/plumbline/autotag"
	"github.com/plumbline-iac/plumbline/internal/base/tomltext"
	"github.com/plumbline-iac/plumbline/tests/rig"
)

// The benchmarks of inputs that are small in bytes and costly to read.

func (b bench) bounds() {
	zipped := kind{template.token, template.name, func(set int) fields { return fields{"userData": b.zippedScript(set), "tags": tags()} }}
	times := interleave(b.rounds, b.auditJob(b.export(mixed, 10000)), b.auditJob(b.export([]kind{zipped}, 700)))
	reportRatio("700 gzipped 1 MB scripts / 10000 resources", times[1], times[0], atMost(5))

	zeros := `{"urn": "` + string(urnOf("aws:ec2/vpc:Vpc", "dense")) + `", "inputs": {"a": [` + strings.Repeat("0,", 400_000) + `0]}}`
	text := `{"version": 3, "deployment": {"resources": [` + strings.Repeat(zeros+",", 24) + zeros + `]}}`
	cmd := b.Command(b.Home, rig.Plumbline(b.t), "audit", b.WriteFile("dense.json", text))
	if output, _ := cmd.CombinedOutput(); !bytes.Contains(output, []byte("more values than the limit")) {
		b.t.Fatalf("ten million values were not refused:\n%s", output)
	}
	report("peak memory / file size, ten million values", series{float64(peakMemory(cmd.ProcessState)) / float64(len(text))}, atMost(15),
		fmt.Sprintf("a file of %d MB", len(text)/1e6))
}

// zippedScript is a megabyte of shell that EC2 takes. No two are equal.
func (b bench) zippedScript(set int) string {
	var zipped bytes.Buffer
	writer := gzip.NewWriter(&zipped)
	_, err := fmt.Fprintf(writer, "#!/bin/bash\necho %d\n%s", set, strings.Repeat("test -d /srv || mkdir /srv\n", 37_000))
	b.check(err)
	b.check(writer.Close())
	return base64.StdEncoding.EncodeToString(zipped.Bytes())
}

// mergeJob merges tags into a Group that has each of them already, where a search for each would be slowest.
func (b bench) mergeJob(count int) func() time.Duration {
	tagger, err := autotag.New()
	b.check(err)
	wanted, own := map[string]property.Value{}, make([]property.Value, count)
	for i := range own {
		key := fmt.Sprint("key-", i)
		wanted[key] = property.New("a")
		own[i] = property.New(map[string]property.Value{"key": property.New(key), "value": wanted[key], "propagateAtLaunch": property.New(true)})
	}
	resource := autotag.Resource{Type: string(group.token), Inputs: property.NewMap(map[string]property.Value{"tags": property.New(own)})}
	return repeated(func() {
		// So many tags may be refused, and the answer must come as quickly.
		_, _ = tagger.Merge(resource, property.NewMap(wanted))
	})
}

func (b bench) tomlJob(keys int) func() time.Duration {
	var text strings.Builder
	text.WriteString("[settings.kubernetes.node-labels]\n")
	for i := range keys {
		fmt.Fprintf(&text, "key-%d = \"a\"\n", i)
	}
	return repeated(func() {
		if fault := tomltext.Parse(text.String()).Err; fault != nil {
			b.t.Fatalf("the TOML was not read: %s", fault.Text)
		}
	})
}

// repeated times ten runs of work that is too short to time once.
func repeated(work func()) func() time.Duration {
	return timed(func() {
		for range 10 {
			work()
		}
	})
}
