//go:build !linux

package cli

func memoryIsCapped() bool { return false }

func preferHugePages(int64) {}
