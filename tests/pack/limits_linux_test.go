package pack_test

import (
	"compress/gzip"
	"os"
	"strings"
	"testing"

	"github.com/plumbline-iac/plumbline/tests/rig"
)

// gzipped compresses a start and then a mebibyte of filler, many times over.
func gzipped(start, filler string, mebibytes int) string {
	var out strings.Builder
	writer, block := gzip.NewWriter(&out), []byte(strings.Repeat(filler, 1<<20/len(filler)))
	_, _ = writer.Write([]byte(start)) // a Builder cannot fail
	for range mebibytes {
		_, _ = writer.Write(block)
	}
	_ = writer.Close()
	return out.String()
}

// underCap returns the arguments with which sh runs a command in 400 MiB.
func underCap(t *testing.T, command, file string) []string {
	t.Helper()
	return []string{"-c", `ulimit -d 409600 && exec "$@"`, "sh", rig.Plumbline(t), command, file}
}

// Linux counts Go's heap against RLIMIT_DATA, so a bomb that went off would kill the process.
func TestBombsAreRefusedUnderAMemoryCap(t *testing.T) {
	t.Parallel()
	const resource = `{"version":3,"deployment":{"resources":[{"urn":"urn:pulumi:a::b::c:d:E::f","inputs":{"a":`
	env := rig.New(t)
	aliases := "#cloud-config\na: &a [x, x, x, x, x, x, x, x]\n"
	for name := 'b'; name <= 'z'; name++ {
		aliases += string(name) + ": &" + string(name) + " [" + strings.Repeat("*"+string(name-1)+", ", 8) + "]\n" //nolint:modernize // 25 lines
	}
	oversized := env.WriteFile("state.json", resource)
	if err := os.Truncate(oversized, 2<<30); err != nil {
		t.Fatal(err)
	}
	for _, c := range [][3]string{
		{"check", env.WriteFile("bomb", gzipped("#!/bin/sh\n", "\n", 600)), "EC2 allows 16384"},
		{"check", env.WriteFile("small-bomb", gzipped("#!/bin/sh\n", "\n", 10)), "more than 1 MiB"},
		{"check", env.WriteFile("aliases", aliases), "100,000 nodes"},
		{"check", env.WriteFile("nested", "#!/bin/sh\n"+strings.Repeat("( ", 400_000)), "nests too deeply"},
		{"audit", env.WriteFile("bomb.json.gz", gzipped(resource, " ", 600)), "bomb.json.gz: "},
		{"audit", env.WriteFile("nested.json", resource+strings.Repeat("[", 1<<20)), "nest"},
		{"audit", oversized, "1 GiB"},
	} {
		out := env.Run(rig.Path(), "sh", underCap(t, c[0], c[1])...)
		if !strings.Contains(out.String(), c[2]) || strings.Contains(out.String(), "fatal error") {
			t.Errorf("%s %s: %.600s", c[0], c[1], out)
		}
	}
}

func TestAnAuditReservesNoMemoryUnderACap(t *testing.T) {
	t.Parallel()
	env := rig.New(t)
	const stack = `{"urn":"urn:pulumi:a::b::pulumi:pulumi:Stack::b-a","type":"pulumi:pulumi:Stack"}`
	padded := env.WriteFile("state.json", `{"version":3,"deployment":{"resources":[`+stack+`]}}`+strings.Repeat(" ", 48<<20))
	env.MustRun(rig.Path(), "sh", underCap(t, "audit", padded)...)
}
