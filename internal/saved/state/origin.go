package state

import "errors"

// A stack's values are bounded by their weight, which is their memory in units of some 50 bytes. Real state has a unit
// for every 20 bytes or more, and a list of zeros one for every two.
const (
	mapWeight      = 7
	freeWeight     = 1_000_000
	bytesPerWeight = 8
	maxStackWeight = 32_000_000
)

var errTooHeavy = errors.New("its resources hold more values than the limit for a stack of its size")

// origin is one document of a file. It is written only while that is read.
type origin struct {
	masked                     bool
	start                      int64
	size, weight, outputsBytes int
}

// add counts a resource that ends at an offset in the file.
func (o *origin) add(weight, outputsBytes int, end int64) error {
	o.size, o.weight, o.outputsBytes = int(end-o.start), o.weight+weight, o.outputsBytes+outputsBytes
	if o.weight > o.allowance() {
		return errTooHeavy
	}
	return nil
}

func (o *origin) allowance() int { return min(freeWeight+o.size/bytesPerWeight, maxStackWeight) }

// share returns the weight that outputs of a size may have. They are decoded in no fixed order, so a second allowance
// is divided among them beforehand.
func (o *origin) share(outputsBytes int) int {
	return int(float64(o.allowance()) * float64(outputsBytes) / float64(max(o.outputsBytes, 1)))
}
