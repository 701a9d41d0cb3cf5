package bootrules

import (
	"slices"
	"sync"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/boot"
	"github.com/plumbline-iac/plumbline/internal/harness"
)

// Judge returns what the user-data policies find in data for one reader. The data is as the reader gets it: gzipped or
// not, but not in base64. Findings quote nothing of secret data.
func Judge(data string, secret bool, reader boot.Reader) check.Result {
	return unconfigured().Resource(check.Deployment{}, boot.Carrying(data, secret, reader))
}

var unconfigured = sync.OnceValue(func() *harness.Runner {
	runner, err := harness.NewRunner(slices.DeleteFunc(All(), func(policy check.Policy) bool { return policy.Name == eksLaunchTemplate.Name }), nil)
	if err != nil {
		panic(err) // with no configuration, only a policy's own definition can be wrong
	}
	return runner
})
