runtime: go
version: 0.1.0
description: Stops bad AWS tags and broken user data before they deploy.
license: Apache-2.0
