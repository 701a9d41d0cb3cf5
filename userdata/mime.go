package userdata

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/plumbline-iac/plumbline/internal/build"
)

// MIME returns base64 user data for any image with cloud-init: a MIME document of the parts, in order.
func MIME(parts ...Part) pulumi.StringOutput { return Builder{}.MIME(parts...) }

// MIME is the function [MIME] with the Builder's options.
func (b Builder) MIME(parts ...Part) pulumi.StringOutput {
	return run(b, "MIME", struct{ Parts []Part }{parts}, build.MIME)
}
