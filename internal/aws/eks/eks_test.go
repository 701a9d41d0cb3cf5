package eks

import "testing"

func TestArchitectureOf(t *testing.T) {
	for want, types := range map[Architecture][]string{
		ARM: {"a1.large", "t4g.nano", "c7gn.large", "g5g.xlarge", "im4gn.large", "is4gen.large", "hpc7g.4xlarge", "x2gd.metal", "i8ge.large", "p6e-gb200.36xlarge"},
		X86: {"t3.medium", "g4dn.xlarge", "g6.xlarge", "gr6.4xlarge", "cg1.4xlarge", "m7i-flex.large", "c8a.large", "u-6tb1.metal", "p6-b200.48xlarge"},
		"":  {"", "m5", "m5.larg", "z99g.large", "mac2.metal"},
	} {
		for _, instanceType := range types {
			if got := ArchitectureOf(instanceType); got != want {
				t.Errorf("%s: got %q, want %q", instanceType, got, want)
			}
		}
	}
}

func TestEveryAMITypeHasAnArchitecture(t *testing.T) {
	for _, amiType := range AMITypes {
		if (ArchitectureOfAMIType(amiType) == "") != (amiType == "CUSTOM") {
			t.Errorf("%s: got %q", amiType, ArchitectureOfAMIType(amiType))
		}
	}
}
