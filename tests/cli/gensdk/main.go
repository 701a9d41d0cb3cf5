// Command gensdk writes the TypeScript and Python packages: Pulumi's own generators run on the provider's schema, which
// is read from standard input, with the handwritten sources laid over them. It lives in this module because the module
// pins pulumi/pkg.
//
//	gensdk SDK-FOLDER < schema.json
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/pulumi/pulumi/pkg/v3/codegen/nodejs"
	"github.com/pulumi/pulumi/pkg/v3/codegen/python"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
)

const tool = "Pulumi's SDK generator"

// files maps a path to its content.
type files = map[string][]byte

type language struct {
	// folder holds the handwritten sources, which match sources.
	folder, sources string
	// settings are the language's section of the schema.
	settings string
	generate func(*schema.Package, files) (files, error)
}

var languages = []language{
	{"nodejs", "*.ts", `{
		"packageName": "@plumbline-iac/plumbline", "respectSchemaVersion": true, "peerDependencies": {"@pulumi/pulumi": "^3.248.0"}
	}`, func(pkg *schema.Package, handwritten files) (files, error) {
		return nodejs.GeneratePackage(tool, pkg, handwritten, nil, false, nil)
	}},
	{"python", "*.py", `{
		"respectSchemaVersion": true, "pyproject": {"enabled": true}, "pythonRequires": ">=3.10", "requires": {"pulumi": ">=3.277.0,<4.0.0"}
	}`, func(pkg *schema.Package, handwritten files) (files, error) {
		return python.GeneratePackage(tool, pkg, handwritten, nil)
	}},
}

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: gensdk SDK-FOLDER < schema.json")
	}
	var spec schema.PackageSpec
	if err := json.NewDecoder(os.Stdin).Decode(&spec); err != nil {
		log.Fatalf("reading the schema: %v", err)
	}
	for _, each := range languages {
		if err := each.write(spec, os.Args[1]); err != nil {
			log.Fatalf("%s: %v", each.folder, err)
		}
	}
}

func (l language) write(spec schema.PackageSpec, sdk string) error {
	spec.License, spec.Language = "Apache-2.0", map[string]schema.RawMessage{l.folder: []byte(l.settings)}
	pkg, problems, err := schema.BindSpec(spec, schema.NewNullLoader(), schema.ValidationOptions{})
	if err != nil {
		return err
	}
	if len(problems) > 0 {
		return fmt.Errorf("the schema fails Pulumi's checks: %w", problems)
	}
	sources, err := filepath.Glob(filepath.Join(sdk, l.folder, l.sources))
	if err != nil {
		return err
	}
	handwritten := files{}
	for _, path := range sources {
		if handwritten[filepath.Base(path)], err = os.ReadFile(path); err != nil {
			return err
		}
	}
	generated, err := l.generate(pkg, handwritten)
	if err != nil {
		return err
	}
	for _, path := range []string{"README.md", "../LICENSE"} {
		if generated[filepath.Base(path)], err = os.ReadFile(filepath.Join(sdk, path)); err != nil {
			return err
		}
	}
	return replaceFolder(filepath.Join(sdk, "build", l.folder), generated)
}

func replaceFolder(dir string, content files) error {
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	for name, text := range content {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, text, 0o644); err != nil {
			return err
		}
	}
	return nil
}
