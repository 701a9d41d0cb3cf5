package bottlerocket

import (
	"math"
	"strings"
	"sync"

	"github.com/plumbline-iac/plumbline/internal/base/tomltext"
)

// setting is what a place in the settings takes. The zero setting takes anything.
type setting struct {
	is tomltext.Kind
	// or is a second kind that it takes.
	or tomltext.Kind
	// fields are a table's known keys, and each is what every value of a table or item of an array must be.
	fields fields
	each   *setting
	// least and most bound a whole number, where most is not 0.
	least, most int64
	base64      bool
	// words are the strings that it takes, and keys the keys. Bottlerocket may gain more.
	words, keys []string
}

type fields map[string]setting

func table(f fields) setting { return setting{is: tomltext.Table, fields: f} }

func tableOf(each setting, keys ...string) setting {
	return setting{is: tomltext.Table, each: &each, keys: keys}
}

func integer(least, most int64) setting {
	return setting{is: tomltext.Integer, least: least, most: most}
}

func oneOf(words ...string) setting { return setting{is: tomltext.String, words: words} }

// otherGroups are the rest of what stands under `settings`. Variants add their own, so only a slip of one is reported.
const otherGroups = `autoscaling aws boot bootstrap-commands cloudformation container-registry container-runtime container-runtime-plugins dns
	kernel kubelet-device-plugins metrics motd network ntp oci-defaults oci-hooks pki updates`

// model is from github.com/bottlerocket-os/bottlerocket-settings-sdk, bottlerocket-settings-models: in settings-extensions,
// kubernetes at 1306b84, ecs at b2983eb, host-containers at c3fe445 and bootstrap-containers at bfbe5da; and
// modeled-types at 25e4241. Its structs deny unknown fields.
var model = sync.OnceValue(func() setting {
	var (
		text     = setting{is: tomltext.String}
		boolean  = setting{is: tomltext.Boolean}
		encoded  = setting{is: tomltext.String, base64: true}
		texts    = setting{is: tomltext.Array, each: &text}
		someText = setting{is: tomltext.Array, or: tomltext.String, each: &text}
		percent  = setting{is: tomltext.Integer, or: tomltext.String, most: 100}
		anyTable = setting{is: tomltext.Table}
		i32      = integer(math.MinInt32, math.MaxInt32)
		i64      = setting{is: tomltext.Integer}
		signals  = tableOf(text, "memory.available", "nodefs.available", "nodefs.inodesFree", "imagefs.available", "imagefs.inodesFree", "pid.available")
	)
	groups := fields{
		"kubernetes": table(fields{
			"cluster-name": text, "cluster-certificate": text, "api-server": text, "cluster-dns-ip": someText, "cluster-domain": text,
			"authentication-mode": oneOf("aws", "tls"), "bootstrap-token": text, "standalone-mode": boolean, "server-tls-bootstrap": boolean,
			"server-certificate": encoded, "server-key": encoded, "cloud-provider": text, "provider-id": text,
			"node-labels": tableOf(text), "node-taints": tableOf(someText), "node-ip": text, "hostname-override": text, "hostname-override-source": text,
			"max-pods": integer(0, math.MaxUint32), "pod-pids-limit": i64, "ids-per-pod": {}, "log-level": integer(0, math.MaxUint8),
			"static-pods": tableOf(table(fields{"enabled": boolean, "manifest": encoded})), "static-pods-enabled": boolean,
			"eviction-hard": signals, "eviction-soft": signals, "eviction-soft-grace-period": signals, "eviction-max-pod-grace-period": i64,
			"merge-default-eviction-settings": boolean, "kube-reserved": tableOf(text), "system-reserved": tableOf(text),
			"kube-reserved-memory-min": table(fields{"kubelet": text, "containerd": text}), "reserved-cpus": text,
			"allowed-unsafe-sysctls": texts, "seccomp-default": boolean, "device-ownership-from-security-context": boolean, "single-process-oom-kill": boolean,
			"registry-qps": i32, "registry-burst": i32, "event-qps": i32, "event-burst": i32, "kube-api-qps": i32, "kube-api-burst": i32,
			"container-log-max-size": text, "container-log-max-files": i32, "container-log-max-workers": i32, "container-log-monitor-interval": text,
			"cpu-cfs-quota-enforced": boolean, "cpu-manager-policy": text, "cpu-manager-reconcile-period": text, "cpu-manager-policy-options": texts,
			"topology-manager-scope": text, "topology-manager-policy": text, "topology-manager-policy-options": anyTable,
			"image-gc-high-threshold-percent": percent, "image-gc-low-threshold-percent": percent, "image-minimum-gc-age": text, "image-maximum-gc-age": text,
			"max-parallel-image-pulls": i32, "pod-infra-container-image": text, "container-runtime-endpoint": text, "credential-providers": tableOf(anyTable),
			"shutdown-grace-period": text, "shutdown-grace-period-for-critical-pods": text,
			"memory-manager-policy": text, "memory-manager-reserved-memory": tableOf(anyTable), "memory-reservation-policy": text,
			"memory-throttling-factor": {}, "memory-swap-behavior": text,
		}),
		"ecs": table(fields{
			"cluster": text, "instance-attributes": tableOf(text), "allow-privileged-containers": boolean, "logging-drivers": texts, "loglevel": text,
			"enable-spot-instance-draining": boolean, "image-pull-behavior": text, "container-stop-timeout": text, "task-cleanup-wait": text,
			"metadata-service-rps": i64, "metadata-service-burst": i64, "reserved-memory": integer(0, math.MaxUint16),
			"image-cleanup-wait": text, "image-cleanup-delete-per-cycle": i64, "image-cleanup-enabled": boolean, "image-cleanup-age": text,
			"backend-host": text, "awsvpc-block-imds": boolean, "enable-container-metadata": boolean, "instance-ip-compatibility": text,
		}),
		"host-containers": tableOf(table(fields{"source": text, "enabled": boolean, "superpowered": boolean, "user-data": encoded, "command": texts})),
		"bootstrap-containers": tableOf(table(fields{
			"source": text, "mode": oneOf("off", "once", "always"), "essential": boolean, "user-data": encoded, "command": texts,
		})),
	}
	for name := range strings.FieldsSeq(otherGroups) {
		groups[name] = setting{}
	}
	return table(groups)
})
