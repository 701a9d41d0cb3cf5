package main

import (
	"os"
	"strings"
	"testing"
)

func TestVersionIsThePacks(t *testing.T) {
	manifest, err := os.ReadFile("../../PulumiPolicy.yaml")
	if err != nil || !strings.Contains(string(manifest), "version: "+version+"\n") {
		t.Errorf("PulumiPolicy.yaml does not say version %s: %v", version, err)
	}
}
