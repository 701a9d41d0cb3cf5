package rig

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// UseNode puts the stand-in for the Node language host on PATH.
func (e *Env) UseNode() {
	e.t.Helper()
	e.UsePlugin(Build(e.t, "tests/standin/pulumi-language-nodejs"))
}

// LinkNodeModules gives a folder the named packages of tests/node, in place of an npm install.
func (e *Env) LinkNodeModules(dir string, packages ...string) {
	e.t.Helper()
	for _, name := range packages {
		installed, link := Path("tests", "node", "node_modules", name), filepath.Join(dir, "node_modules", name)
		_, err := os.Stat(installed)
		must(e.t, err)
		must(e.t, os.MkdirAll(filepath.Dir(link), 0o750))
		must(e.t, os.Symlink(installed, link))
	}
}

// Bundle runs `plumbline bundle`, and returns a folder that is ready to run.
func (e *Env) Bundle(runtime string) string {
	e.t.Helper()
	dir := filepath.Join(e.t.TempDir(), "bundle")
	e.MustRun(e.Home, Plumbline(e.t), "bundle", dir, "--runtime", runtime)
	if runtime == "nodejs" {
		e.UseNode()
		e.LinkNodeModules(dir, "@pulumi/pulumi")
	}
	return dir
}

// LimitPath leaves on PATH only the stand-ins and the named programs.
func (e *Env) LimitPath(programs ...string) {
	e.t.Helper()
	folders := []string{e.t.TempDir()}
	for _, name := range programs {
		path, err := exec.LookPath(name)
		must(e.t, err)
		must(e.t, os.Symlink(path, filepath.Join(folders[0], name)))
	}
	for _, folder := range filepath.SplitList(e.vars["PATH"]) {
		if strings.HasPrefix(folder, toolPath()) {
			folders = append(folders, folder)
		}
	}
	e.vars["PATH"] = strings.Join(folders, string(os.PathListSeparator))
}
