//go:build parsers

package policies_test

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/boot"
	"github.com/plumbline-iac/plumbline/internal/dev/differential"
	"github.com/plumbline-iac/plumbline/internal/rules/bootrules"
)

var cleanKubeletFlags = []string{
	"--max-pods=110\n--node-labels=team=web,tier=1\n--v 2\n",
	"--register-with-taints=gpu=true:NoSchedule,example.com/spot:NoExecute\n--fail-swap-on=false\n",
	"--kube-reserved cpu=250m,memory=1Gi\n--eviction-hard=memory.available<500Mi,nodefs.available<10%\n-v=4\n",
	"--feature-gates=RotateKubeletServerCertificate=true\n--rotate-certificates\n--minimum-image-ttl-duration 2m\n",
	"--cluster-dns=10.100.0.10,10.100.0.11\n--address 0.0.0.0\n--pod-max-pids=4096\n--serialize_image_pulls=0\n",
	"--reserved-memory=0:memory=1Gi,hugepages-2Mi=4Mi\n--cpu-manager-policy static\n--vmodule=server=3\n",
	"--image-credential-provider-config /etc/a.json\n--housekeeping-interval=10s\n--cpu-manager-policy-options=full-pcpus-only=true\n",
}

var flagPieces = []string{
	" ", "=", ",", ":", ";", "-", "--", "_", "/", ".", "<", "0", "-1", "1.5", "0x10", "99999999999", "5s", "1GB", "true", "False", "yes", "X", "é",
	"NoSchedule", "NO_SCHEDULE", "gpu:NoSchedule", "a=b", "--container-runtime", "--network-plugin", "--cloud-provider", "--enable-server", "--port", "--use-max-pods",
}

// askKubelet has the kubelet parse each input's flags, after which --version makes it exit.
func askKubelet(t *testing.T, inputs []string) []string {
	t.Helper()
	kubelet := os.Getenv("KUBELET")
	if kubelet == "" {
		t.Fatal("KUBELET is not set; run `make test-parsers`")
	}
	if slices.ContainsFunc(inputs, func(flags string) bool { return strings.Contains(flags, "version") }) {
		t.Fatal("an input could switch --version off, and so start the kubelet")
	}
	refusals := make([]string, len(inputs))
	var group errgroup.Group
	group.SetLimit(runtime.NumCPU())
	for i, flags := range inputs {
		group.Go(func() error {
			_, err := exec.CommandContext(t.Context(), kubelet, append([]string{"--version"}, strings.Fields(flags)...)...).Output()
			if exit, refused := errors.AsType[*exec.ExitError](err); refused && exit.Exited() {
				refusals[i], err = exit.Error()+": "+string(exit.Stderr), nil
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		t.Fatal(err)
	}
	return refusals
}

func TestFlagsAgreeWithTheKubelet(t *testing.T) {
	inputs := differential.Mutants(1, cleanKubeletFlags, flagPieces, 600)
	differential.Compare(t, inputs, askKubelet(t, inputs), func(input string) []check.Finding {
		flags, err := json.Marshal(strings.Split(input, "\n"))
		if err != nil {
			t.Fatal(err)
		}
		config := `{"apiVersion": "node.eks.aws/v1alpha1", "kind": "NodeConfig", "spec": {"kubelet": {"flags": ` + string(flags) + "}}}"
		// The kubelet looks at labels only after the point at which --version exits.
		return slices.DeleteFunc(bootrules.Judge(config, false, boot.Reader{}).Findings, func(f check.Finding) bool { return f.Rule == "node-label" })
	})
}
