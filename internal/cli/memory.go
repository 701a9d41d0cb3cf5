package cli

import (
	"os"
	"runtime/debug"
	"sync"

	"github.com/plumbline-iac/plumbline/internal/saved/state"
)

// heapFloor is never touched, and so takes no memory. It spares a run the collections of a heap that is still
// small, which are a tenth of a short one.
var heapFloor = sync.OnceValue(func() []byte { return make([]byte, 128<<20) })

// tuneCollector fits the heap to the inputs, unless the user has.
func tuneCollector(files []state.File) {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	var largest int64
	for _, file := range files {
		if info, err := os.Stat(file.Path); err == nil && info.Size() <= state.MaxSize {
			largest = max(largest, info.Size())
		}
	}
	if largest > 64<<20 {
		// The default lets the heap reach twice a stack's size. This takes a sixth off the peak, for a tenth more time.
		debug.SetGCPercent(70)
	}
	if !memoryIsCapped() {
		heapFloor()
		preferHugePages(min(6*largest, 1<<30))
	}
}
