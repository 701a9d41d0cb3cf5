package packconfig

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

const (
	// A write holds the lock for well under this, even at the size limit.
	staleLockAge = 30 * time.Second
	lockPoll     = 20 * time.Millisecond
	maxAttempts  = 5
)

// Update replaces the file at path, which need not exist, by what change makes of it, and returns the result. A nil
// text leaves it alone. change gets the file as it is now, and may run again if an editor saves it meanwhile.
//
// Writers take turns, and the file is replaced in one step. A symbolic link is followed, and permissions are kept.
func Update(path string, change func(*File) ([]byte, error)) (*File, error) {
	path, err := followLinks(path)
	if err != nil {
		return nil, err
	}
	unlock, err := lock(path + ".lock")
	if err != nil {
		return nil, err
	}
	defer unlock()
	for range maxAttempts {
		if file, err := attempt(path, change); !errors.Is(err, errChanged) {
			return file, err
		}
	}
	return nil, errChanged
}

var errChanged = errors.New("another program keeps changing the file")

// followLinks also follows a link to a file that is not there yet.
func followLinks(path string) (string, error) {
	resolved, err := filepath.EvalSymlinks(path)
	if !errors.Is(err, fs.ErrNotExist) {
		return resolved, err
	}
	target, err := os.Readlink(path)
	if err != nil {
		return path, nil
	}
	if !filepath.IsAbs(target) {
		target = filepath.Join(filepath.Dir(path), target)
	}
	return followLinks(target)
}

// lock makes a file that only one process can, as Git does. That works on every platform, and leaves nothing behind.
func lock(path string) (unlock func(), err error) {
	for {
		file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
		if err == nil {
			return func() { _ = os.Remove(path) }, file.Close()
		}
		if !errors.Is(err, fs.ErrExist) {
			return nil, err
		}
		if info, err := os.Lstat(path); err == nil && time.Since(info.ModTime()).Abs() > staleLockAge {
			return nil, fmt.Errorf("%s seems left by a run that was killed; if no other is writing the config, delete it", path)
		}
		time.Sleep(lockPoll)
	}
}

func readIfThere(path string) ([]byte, error) {
	data, err := read(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}

func attempt(path string, change func(*File) ([]byte, error)) (*File, error) {
	before, err := readIfThere(path)
	if err != nil {
		return nil, err
	}
	file, err := Parse(before)
	if err != nil {
		return nil, err
	}
	text, err := change(file)
	if err != nil || text == nil {
		return file, err
	}
	if file, err = Parse(text); err != nil {
		return nil, err
	}
	return file, replace(path, before, text)
}

func replace(path string, before, text []byte) error {
	mode := fs.FileMode(0o644)
	if info, err := os.Stat(path); err == nil {
		mode = info.Mode().Perm()
	}
	temporary, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".*")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(temporary.Name()) }()
	_, err = temporary.Write(text)
	if err = cmp.Or(err, temporary.Chmod(mode), temporary.Sync(), temporary.Close()); err != nil {
		return err
	}
	// An editor takes no lock, so look once more, as late as can be.
	if now, err := readIfThere(path); err != nil || !bytes.Equal(now, before) {
		return cmp.Or(err, errChanged)
	}
	return os.Rename(temporary.Name(), path)
}
