// Package newest holds a test of the main job on the newest Pulumi SDK. It needs the Go proxy, and the build tag "newest".
package newest
