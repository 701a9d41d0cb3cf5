package main

import (
	"archive/tar"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var (
	nodeToken    = regexp.MustCompile(`^__pulumiType = '(aws[\w-]*:[^']+)'`)
	nodeReplaces = regexp.MustCompile(`^replaceOnChanges: \[([^\n]*)\] }`)
	nodeProperty = regexp.MustCompile(`(?m)^    (\w+)\??: (.*)`)
)

// readNodeSDK reads a release of @pulumi/aws or @pulumi/aws-native: tokens from its .js files, inputs from its .d.ts.
func readNodeSDK(provider, version string) (map[string]taking, error) {
	folder, err := os.MkdirTemp("", "catalogue")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	pack := exec.CommandContext(context.Background(), "npm", "pack", "--silent", "--prefer-offline", "@pulumi/"+provider+"@"+version)
	pack.Dir, pack.Stderr = folder, os.Stderr
	name, err := pack.Output()
	if err != nil {
		return nil, fmt.Errorf("npm pack: %w", err)
	}
	files, err := untar(filepath.Join(folder, strings.TrimSpace(string(name))))
	if err != nil {
		return nil, err
	}
	types := map[string]taking{}
	for path, script := range files {
		if base, isScript := strings.CutSuffix(path, ".js"); isScript {
			if token := matchAt(script, "__pulumiType = '", nodeToken); token != "" {
				types[token] = nodeTaking(token, script, files[base+".d.ts"])
			}
		}
	}
	return types, nil
}

func untar(path string) (map[string]string, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	if err != nil {
		return nil, err
	}
	files := map[string]string{}
	for archive := tar.NewReader(unzipped); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return files, nil
		}
		if err != nil {
			return nil, err
		}
		if strings.HasSuffix(header.Name, ".js") || strings.HasSuffix(header.Name, ".d.ts") {
			content, err := io.ReadAll(archive)
			if err != nil {
				return nil, err
			}
			files[header.Name] = string(content)
		}
	}
}

// matchAt returns the first group of an expression that is anchored where marker first stands.
func matchAt(text, marker string, expression *regexp.Regexp) string {
	if at := strings.Index(text, marker); at >= 0 {
		if match := expression.FindStringSubmatch(text[at:]); match != nil {
			return match[1]
		}
	}
	return ""
}

func nodeTaking(token, script, declarations string) taking {
	class := token[strings.LastIndexByte(token, ':')+1:]
	_, args, _ := strings.Cut(declarations, "\nexport interface "+class+"Args {")
	args, _, _ = strings.Cut(args, "\n}")
	found := taking{letter: '-'}
	for _, match := range nodeProperty.FindAllStringSubmatch(args, -1) {
		name, letter := match[1], nodeLetter(match[2])
		if name == "tags" || found.property == "" && isRenamed(token, class, name, match[2], letter) {
			found = taking{property: name, letter: letter}
		}
	}
	replaces := strings.Split(strings.ReplaceAll(matchAt(script, "replaceOnChanges: [", nodeReplaces), `"`, ""), ", ")
	for _, suffix := range []string{"", "[*]", ".*"} {
		if found.property != "" && slices.Contains(replaces, found.property+suffix) {
			found.letter -= 'a' - 'A'
			break
		}
	}
	return found
}

// isRenamed recognises aws-native's own tags under another name: by the shared Tag type, which the provider gives to
// no other property, or by a map that is named after the type (backupVaultTags).
func isRenamed(token, class, name, declared string, letter byte) bool {
	if !strings.HasPrefix(token, "aws-native:") {
		return false
	}
	stem, named := strings.CutSuffix(name, "Tags")
	return strings.Contains(declared, "<inputs.TagArgs>") || strings.Contains(declared, "<inputs.CreateOnlyTagArgs>") ||
		named && (letter == 'm' || letter == 'u') && strings.HasSuffix(strings.ToLower(class), strings.ToLower(stem))
}

func nodeLetter(declared string) byte {
	isList := strings.Contains(declared, ">[]")
	switch {
	case strings.HasPrefix(declared, "any"):
		return 'u'
	case declared == "pulumi.Input<{":
		return 'm'
	case isList && strings.Contains(declared, "inputs.autoscaling."):
		return 'g'
	case isList && strings.Contains(declared, "inputs.") && strings.Contains(declared, "Tag"):
		return 'l'
	}
	return 'o'
}
