package kubelet

import (
	"encoding/csv"
	"net"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

//go:generate go run ../../dev/gen/kubelet -out tables.go

type flagSpec struct {
	syntax syntax
	// removed is the first minor release of Kubernetes without the flag, or 0.
	removed int
}

// syntax is what a flag's parser takes. Its value is how messages ask for it.
type syntax string

const (
	anyText      syntax = "text"
	onOff        syntax = "true or false"
	integer32    syntax = "a whole number"
	integer64    syntax = "a whole number of 64 bits"
	verbosity    syntax = "a whole number from 0"
	duration     syntax = "a duration with its unit, such as 90s or 5m"
	quantity     syntax = "a quantity, such as 500m or 1Gi"
	address      syntax = "an IP address"
	commaList    syntax = "values with commas between them"
	labelList    syntax = "key=value,key=value for labels"
	taintList    syntax = "key=value:Effect,key:Effect"
	pairs        syntax = "name=value,name=value"
	onePair      syntax = "name=value"
	gates        syntax = "Name=true,Name=false"
	thresholds   syntax = "signal<amount, such as memory.available<500Mi,nodefs.available<10%"
	headers      syntax = "name:value,name:value"
	moduleLevels syntax = "pattern=N,pattern=N"
	reservations syntax = "node:type=quantity, such as 0:memory=1Gi"
)

// takes reports whether a flag's parser takes a value. Labels and taints have checks of their own.
func (s syntax) takes(value string) bool {
	var err error
	switch s {
	case onOff:
		_, err = strconv.ParseBool(value)
	case integer32:
		_, err = strconv.ParseInt(value, 0, 32)
	case integer64:
		_, err = strconv.ParseInt(value, 0, 64)
	case verbosity:
		_, err = strconv.ParseUint(value, 10, 31)
	case duration:
		_, err = time.ParseDuration(value)
	case commaList:
		_, err = csv.NewReader(strings.NewReader(value + ",")).Read()
	case quantity:
		return isQuantity(value)
	case address:
		return value == "" || net.ParseIP(value) != nil
	case onePair:
		return strings.Contains(value, "=")
	case pairs:
		return everyPair(value, "=", func(_, _ string) bool { return true })
	case thresholds:
		return everyPair(value, "<", func(_, _ string) bool { return true })
	case headers:
		return everyPair(value, ":", func(_, _ string) bool { return true })
	case gates:
		return everyPair(value, "=", func(_, on string) bool { return onOff.takes(strings.TrimSpace(on)) })
	case moduleLevels:
		return everyPair(value, "=", func(pattern, level string) bool { return pattern != "" && verbosity.takes(level) })
	case reservations:
		return value == "" || !slices.ContainsFunc(strings.Split(value, ";"), func(item string) bool { return !isReservation(item) })
	}
	return err == nil
}

func everyPair(list, separator string, takes func(key, value string) bool) bool {
	return !slices.ContainsFunc(strings.Split(list, ","), func(item string) bool {
		key, value, paired := strings.Cut(item, separator)
		return item != "" && (!paired || !takes(key, value))
	})
}

func isReservation(text string) bool {
	node, limits, _ := strings.Cut(text, ":")
	_, err := strconv.Atoi(node)
	return err == nil && !slices.ContainsFunc(strings.Split(limits, ","), func(limit string) bool {
		resource, amount, _ := strings.Cut(limit, "=")
		return resource != "memory" && !strings.HasPrefix(resource, "hugepages-") || !isQuantity(amount)
	})
}

// Kubernetes takes a quantity without digits for zero.
var quantityPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[+-]?\d*\.?\d*([KMGTPE]i|[numkMGTPE]|[eE][+-]?\d+)?$`)
})

func isQuantity(text string) bool { return text != "" && quantityPattern().MatchString(text) }
