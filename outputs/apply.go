package outputs

import (
	"errors"
	"fmt"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumix"
)

// Apply is pulumix.Apply for any Output, such as a provider's ObjectMetaOutput, which is no pulumix.Input. If the Output's
// type is not the one that transform takes, the result is rejected, in a preview too.
func Apply[T, U any](output pulumi.Output, transform func(T) U) pulumix.Output[U] {
	var typed pulumix.Output[T]
	err := errors.New("the Output is nil")
	if output != nil {
		typed, err = pulumix.ConvertTyped[T](output)
	}
	if err != nil {
		return pulumix.ApplyErr(pulumix.Val(err), func(err error) (zero U, _ error) { return zero, fmt.Errorf("outputs.Apply: %w", err) })
	}
	return pulumix.Apply(typed, transform)
}
