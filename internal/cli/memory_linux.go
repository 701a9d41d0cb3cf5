package cli

import (
	"math"
	"runtime"
	"slices"
	"syscall"
)

// memoryIsCapped reports a `ulimit` that counts memory as soon as it is reserved, touched or not.
func memoryIsCapped() bool {
	return slices.ContainsFunc([]int{syscall.RLIMIT_DATA, syscall.RLIMIT_AS}, func(resource int) bool {
		var limit syscall.Rlimit
		return syscall.Getrlimit(resource, &limit) != nil || limit.Cur != math.MaxUint64
	})
}

// preferHugePages marks the next stretch of the heap for huge pages, which Ubuntu gives only on request. Faults on small
// ones are a tenth of a large audit's time. The stretch is freed untouched, so it takes no memory until the heap grows.
func preferHugePages(size int64) {
	// No kernel refuses a piece of this size.
	const piece = 16 << 20
	held := make([][]byte, size/piece)
	for i := range held {
		held[i] = make([]byte, piece)
		_ = syscall.Madvise(held[i], syscall.MADV_HUGEPAGE)
	}
	runtime.KeepAlive(held)
	if len(held) > 0 {
		runtime.GC()
	}
}
