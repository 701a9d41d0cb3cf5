package kubelet

import (
	"strings"
	"testing"

	"github.com/plumbline-iac/plumbline/internal/boot"
)

func value(text string) boot.Value {
	return boot.Value{Position: boot.Split("#!/bin/sh\n").Parts[0].At(1, 0), Text: text}
}

func TestEverySyntaxTakesAndRefuses(t *testing.T) {
	examples := map[syntax][2]string{
		onOff: {"T", "yes"}, integer32: {"0x10", "4294967296"}, integer64: {"4294967296", "1.5"}, verbosity: {"4", "-1"},
		duration: {"1h30m", "90"}, quantity: {"1.5Gi", "1GB"}, address: {"::", "localhost"}, pairs: {"a=b,,c=", "a=b,c"}, onePair: {"a=b,c", "a"},
		gates: {"A=true", "A=on"}, thresholds: {"a<1", "a=1"}, headers: {"a:b", "a=b"}, moduleLevels: {"a=1", "=1"}, commaList: {"a,b", `a"b`},
		reservations: {"0:memory=1Gi;1:hugepages-2Mi=4Mi", "0:cpu=1"},
	}
	for name, spec := range flagTable {
		example, has := examples[spec.syntax]
		switch {
		case spec.syntax == anyText, spec.syntax == labelList, spec.syntax == taintList:
		case !has:
			t.Errorf("--%s: no example of %s", name, spec.syntax)
		case !spec.syntax.takes(example[0]) || spec.syntax.takes(example[1]):
			t.Errorf("--%s must take %q and refuse %q", name, example[0], example[1])
		}
	}
}

func TestAmountsBelongToRealFlagsAndSettings(t *testing.T) {
	for _, row := range amountMaps {
		if _, known := flagTable[row.flag]; !known || settingTable[row.setting] != aMap {
			t.Errorf("the kubelet has no --%s or no map %s", row.flag, row.setting)
		}
		for _, owner := range []string{"--" + row.flag, row.setting} {
			if len(checkAmount(owner, value(row.names[0]), "0")) != 0 || len(checkAmount(owner, value(row.names[0]), "lots")) != 1 {
				t.Errorf(`%s must take "0" and refuse "lots"`, owner)
			}
		}
	}
}

func TestOptionsOfBootstrapAreBlocked(t *testing.T) {
	for _, name := range bootstrapFlags {
		findings := CheckFlags([]boot.Value{value("--" + name + " a")})
		if len(findings) != 1 || findings[0].Likely || !strings.Contains(findings[0].Fault, "bootstrap.sh") {
			t.Errorf("--%s: got %v", name, findings)
		}
	}
}

func TestTextThatIsFilledLaterIsNoFault(t *testing.T) {
	for _, flags := range []string{
		"$", "--max-pods=$", "--max-pods $ 5", "$ 110", "--$=1", "--node-labels=a=$,$", "--register-with-taints=$,a=$:NoSchedule", "--max-pods \\\n 5",
		"--max-pods={{ pods }}", "--node-labels=<your label> --v=2", `--node-labels=\"a=b\"`,
	} {
		if findings := CheckFlags([]boot.Value{value(flags)}); len(findings) > 0 {
			t.Errorf("%q: got %v", flags, findings)
		}
	}
}
