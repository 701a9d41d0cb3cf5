package boot

import (
	"sync/atomic"

	"github.com/plumbline-iac/plumbline/internal/base/unwrap"
	"github.com/plumbline-iac/plumbline/internal/harness"
)

// A stack's gzipped user data is bounded, so that a small file cannot ask for gigabytes of work. Each document may grow
// to usualRatio times its size, which text seldom passes, and all of them share stackAllowance for the rest.
const (
	usualRatio     = 8
	stackAllowance = 16 << 20
)

const overAllowance = "the stack's user data decompresses to over 16 MiB more than text usually does"

// allowanceUsed counts the bytes that a stack has taken of stackAllowance.
var allowanceUsed = harness.PerRun(func() *atomic.Int64 { return new(atomic.Int64) })

// decodeWithin decodes a document with what is left of the allowance.
func (d *Document) decodeWithin(used *atomic.Int64) *Document {
	own := int64(len(d.Node.Str())) * usualRatio
	limit := min(own+max(stackAllowance-used.Load(), 0), unwrap.MaxUnzipped)
	d.decode(unwrap.NewBudget(limit))
	used.Add(max(limit-d.budget.Left()-own, 0))
	if d.budget.Exceeded() && limit < unwrap.MaxUnzipped {
		d.Unknown, d.Parts, d.MIME = overAllowance, nil, nil
	}
	return d
}
