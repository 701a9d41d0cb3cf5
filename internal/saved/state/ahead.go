package state

import (
	"golang.org/x/sync/errgroup"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/harness"
)

// ahead gives a stack's resources to Inputs.Prepare on another core, while the rest are read.
type ahead struct {
	prepare func(*check.Resource)
	scope   harness.Scope
	worker  errgroup.Group
	taken   int
}

func newAhead(prepare func(*check.Resource)) *ahead {
	a := &ahead{prepare: prepare}
	a.worker.SetLimit(1)
	return a
}

// offer hands over the next of the resources read so far, unless the worker is busy: reading never waits for it.
func (a *ahead) offer(read []*Resource) {
	const batchSize = 256
	if a.prepare == nil || len(read) < a.taken+batchSize {
		return
	}
	batch := read[a.taken : a.taken+batchSize]
	if a.worker.TryGo(func() error { a.run(batch); return nil }) {
		a.taken += batchSize
	}
}

func (a *ahead) run(batch []*Resource) {
	// The check that needs the same work meets the panic again, and reports it.
	defer func() { _ = recover() }()
	for _, resource := range batch {
		if !resource.deleted && !resource.External {
			a.scope.Add(&resource.Resource)
			a.prepare(&resource.Resource)
		}
	}
}

// finish waits for the batch in hand, and returns the scope that the prepared resources are in.
func (a *ahead) finish() *harness.Scope {
	_ = a.worker.Wait()
	return &a.scope
}
