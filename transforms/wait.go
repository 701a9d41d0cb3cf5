package transforms

import (
	"context"
	"fmt"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/internals"

	"github.com/plumbline-iac/plumbline/internal/gosdk/sdkpeek"
)

// A tag value that comes from a resource which is itself waiting for the tags never resolves. These are how long the
// program may make no progress before that is taken to be so.
var (
	// patience applies when every call in flight is waiting for the tags, so that only the program's own code could help.
	patience = 30 * time.Second
	// With other calls in flight, one may be slow: a plugin download in a preview, or a database in an update.
	previewPatience, updatePatience = 5 * time.Minute, 2 * time.Hour
)

func (s *scope) awaitTag(ctx context.Context, output pulumi.Output) (internals.UnsafeAwaitOutputResult, error) {
	var result internals.UnsafeAwaitOutputResult
	done := make(chan error, 1)
	go func() {
		var err error
		result, err = internals.UnsafeAwaitOutput(ctx, output)
		done <- err
	}()
	ticker := time.NewTicker(patience / 10)
	defer ticker.Stop()
	for since, calls := time.Now(), -1; ; {
		select {
		case err := <-done:
			return result, err
		case <-ticker.C:
		}
		now, counted := sdkpeek.CallsInFlight(s.program.ctx)
		if now != calls {
			since, calls = time.Now(), now
		}
		limit := updatePatience
		if counted && calls <= int(s.waiting.Load()) {
			limit = patience
		} else if s.program.ctx.DryRun() {
			limit = previewPatience
		}
		if time.Since(since) > limit {
			return internals.UnsafeAwaitOutputResult{}, fmt.Errorf("auto-tags: a tag value is still pending after %s with no progress, "+
				"so it probably comes from a resource that is waiting for these tags; declare that resource first, or exclude its type", limit)
		}
	}
}
