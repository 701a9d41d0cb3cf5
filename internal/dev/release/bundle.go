package main

import (
	"os"
	"path/filepath"

	"github.com/plumbline-iac/plumbline/internal/cli/bundle"
)

// writeBundle writes the pack for every platform, as the folder "pack" and as an archive of it.
func (r release) writeBundle(packs []program) error {
	dir := filepath.Join(r.out, "pack")
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	var paths []string
	for _, pack := range packs {
		paths = append(paths, pack.binary.source)
	}
	binaries, err := bundle.ReadBinaries(paths)
	if err != nil {
		return err
	}
	if err := bundle.Write(dir, bundle.Node, binaries); err != nil {
		return err
	}
	for _, pack := range packs {
		for _, licence := range pack.licences {
			if err := licence.copyTo(filepath.Join(dir, "licenses")); err != nil {
				return err
			}
		}
	}
	files, err := filesIn(dir, ".")
	if err != nil {
		return err
	}
	folder := "plumbline-pack-" + r.version
	return r.writeArchive(folder+".tar.gz", folder, packTar, files)
}
