package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
)

var (
	goToken = regexp.MustCompile(`^ctx\.RegisterResource\("(aws:[^"]+)"`)
	goArgs  = regexp.MustCompile(`(?ms)^type [a-z]\w*Args struct \{$.*?^\}`)
	goTags  = regexp.MustCompile("(?m)^\tTags +(\\S+) +`pulumi:\"tags\"`")
)

// readGoSDK reads a release of pulumi-aws's Go SDK, for releases that reach Go users first.
func readGoSDK(provider, version string) (map[string]taking, error) {
	major, _, _ := strings.Cut(version, ".")
	module := fmt.Sprintf("github.com/pulumi/pulumi-%s/sdk/v%s@v%s", provider, major, version)
	download := exec.CommandContext(context.Background(), "go", "mod", "download", "-json", module)
	download.Dir, download.Stderr = os.TempDir(), os.Stderr
	output, err := download.Output()
	if err != nil {
		return nil, fmt.Errorf("go mod download: %w: %s", err, output)
	}
	var downloaded struct{ Dir string }
	if err := json.Unmarshal(output, &downloaded); err != nil {
		return nil, err
	}
	paths, err := filepath.Glob(filepath.Join(downloaded.Dir, "go", provider, "*", "*.go"))
	if err != nil {
		return nil, err
	}
	types := map[string]taking{}
	for _, path := range paths {
		content, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		source := string(content)
		if token := matchAt(source, `ctx.RegisterResource("`, goToken); token != "" {
			types[token] = goTaking(goTags.FindStringSubmatch(goArgs.FindString(source)))
		}
	}
	return types, nil
}

func goTaking(field []string) taking {
	switch {
	case field == nil:
		return taking{letter: '-'}
	case field[1] == "map[string]string":
		return taking{property: "tags", letter: 'm'}
	case field[1] == "[]GroupTag":
		return taking{property: "tags", letter: 'g'}
	}
	return taking{property: "tags", letter: 'o'}
}
