package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"os"
	"path"
	"time"
)

// Entries have a fixed time and no owner, so that the same source gives the same checksum.
var entryTime = time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC)

// packer makes an archive that holds the files in a folder.
type packer func(folder string, files []file) ([]byte, error)

func packTar(folder string, files []file) ([]byte, error) {
	var out bytes.Buffer
	compressed := gzip.NewWriter(&out)
	archive := tar.NewWriter(compressed)
	err := copyEach(files, func(f file, size int) (io.Writer, error) {
		return archive, archive.WriteHeader(&tar.Header{Name: path.Join(folder, f.name), Mode: int64(f.mode), Size: int64(size), ModTime: entryTime})
	})
	err = errors.Join(err, archive.Close(), compressed.Close())
	return out.Bytes(), err
}

func packZip(folder string, files []file) ([]byte, error) {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	err := copyEach(files, func(f file, _ int) (io.Writer, error) {
		header := &zip.FileHeader{Name: path.Join(folder, f.name), Method: zip.Deflate, Modified: entryTime}
		header.SetMode(f.mode)
		return archive.CreateHeader(header)
	})
	err = errors.Join(err, archive.Close())
	return out.Bytes(), err
}

func copyEach(files []file, startEntry func(f file, size int) (io.Writer, error)) error {
	for _, f := range files {
		content, err := os.ReadFile(f.source)
		if err != nil {
			return err
		}
		entry, err := startEntry(f, len(content))
		if err != nil {
			return err
		}
		if _, err := entry.Write(content); err != nil {
			return err
		}
	}
	return nil
}
