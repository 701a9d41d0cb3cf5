// The smallest useful pack on Pulumi's Node SDK, which `make bench` times beside Plumbline.
"use strict";

const { PolicyPack } = require("@pulumi/policy");

new PolicyPack("one-rule", {
  policies: [
    {
      name: "owner-tag",
      description: "A bucket has an Owner tag.",
      enforcementLevel: "mandatory",
      validateResource(resource, report) {
        if (resource.type === "aws:s3/bucketV2:BucketV2" && !resource.props.tags?.Owner) {
          report("missing the Owner tag");
        }
      },
    },
  ],
});
