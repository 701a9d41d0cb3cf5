package kubelet

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/base/suggest"
	"github.com/plumbline-iac/plumbline/internal/base/yamltree"
	"github.com/plumbline-iac/plumbline/internal/boot"
	"github.com/plumbline-iac/plumbline/internal/boot/placeholder"
)

// settingType is what a place in a KubeletConfiguration decodes. settingTable has one for each path, in which a field is
// ".name", a list's items are "[]", and a map's values are ".*".
type settingType int

const (
	anything settingType = iota
	aString
	aBoolean
	anInt32
	anInt64
	aNumber
	aDuration
	aQuantity
	aList
	aMap
	anObject
)

var settingTypes = [...]struct {
	is   yamltree.Type
	name syntax
}{
	aString: {yamltree.String, "a string"}, aBoolean: {yamltree.Boolean, onOff}, anInt32: {yamltree.Number, integer32},
	anInt64: {yamltree.Number, integer32}, aNumber: {yamltree.Number, "a number"}, aDuration: {yamltree.String, duration},
	aQuantity: {yamltree.String, quantity}, aList: {yamltree.List, "a list"}, aMap: {yamltree.Map, "a mapping"}, anObject: {yamltree.Map, "a mapping"},
}

// fieldsOf has the names of each object's fields, by its path.
var fieldsOf = sync.OnceValue(func() map[string][]string {
	fields := map[string][]string{}
	for _, path := range slices.Sorted(maps.Keys(settingTable)) {
		if dot := strings.LastIndex(path, "."); dot >= 0 && !strings.HasSuffix(path, "[]") {
			fields[path[:dot]] = append(fields[path[:dot]], path[dot+1:])
		}
	}
	return fields
})

// IsSetting reports whether KubeletConfiguration has a top-level field of a name.
func IsSetting(name string) bool {
	_, known := settingTable["."+name]
	return known
}

// CheckSettings judges a KubeletConfiguration, which messages call by name.
func CheckSettings(part *boot.Part, config *yamltree.Node, name string) []check.Finding {
	if yamltree.TypeOf(config) != yamltree.Map {
		return nil
	}
	s := settings{part: part}
	s.walk(config, "", name)
	var taints Taints
	for _, item := range yamltree.Items(yamltree.Get(config, "registerWithTaints")) {
		text := func(field string) string { return yamltree.Text(yamltree.Get(item, field)) }
		// A field that is misspelt or of the wrong type has its finding.
		if len(s.findings) == 0 {
			s.report(taints.Check(boot.Value{Position: part.AtNode(item), Text: text("key")}, Taint{Key: text("key"), Value: text("value"), Effect: text("effect")})...)
		}
	}
	return s.findings
}

type settings struct {
	part     *boot.Part
	findings []check.Finding
}

func (s *settings) report(findings ...check.Finding) { s.findings = append(s.findings, findings...) }

// walk judges the node at a path of settingTable, which messages call by name.
func (s *settings) walk(node *yamltree.Node, path, name string) {
	want := settingTable[path]
	if want == anything || yamltree.TypeOf(node) == yamltree.Null || !s.decodes(node, path, name) {
		return
	}
	for i, item := range yamltree.Items(node) {
		s.walk(item, path+"[]", fmt.Sprintf("%s[%d]", name, i))
	}
	for _, entry := range yamltree.Entries(node) {
		key := boot.Value{Position: s.part.AtNode(entry.Key), Text: entry.Key.Value}
		_, known := settingTable[path+"."+key.Text]
		switch {
		case want == aMap:
			s.walk(entry.Value, path+".*", name+"["+key.Quoted()+"]")
			if yamltree.TypeOf(entry.Value) == yamltree.String {
				s.report(checkAmount(path, key, entry.Value.Value)...)
			}
		case known && !strings.ContainsAny(key.Text, ".["):
			s.walk(entry.Value, path+"."+key.Text, name+"."+key.Text)
		case len(s.findings) < maxFindings && !placeholder.In(key.Text):
			s.unknown(key, path, name)
		}
	}
}

func (s *settings) unknown(key boot.Value, path, name string) {
	finding := key.Rule("kubelet-unknown-setting", path+"."+key.Text).Likely(name+" has the unknown field "+key.Quoted(), "the kubelet will ignore it, unless the field is newer than this check", "")
	if closest, misspelt := suggest.Closest(key.Text, fieldsOf()[path]); misspelt {
		finding.Effect, finding.Fix = "the kubelet may ignore it", fmt.Sprintf("did you mean %q?", closest)
	} else if _, isFlag := flagTable[kebab(key.Text)]; isFlag {
		finding.Effect, finding.Fix = "the kubelet will ignore it", "use the flag --"+kebab(key.Text)
	}
	s.report(finding)
}

func kebab(name string) string {
	var out strings.Builder
	for _, r := range name {
		if 'A' <= r && r <= 'Z' {
			out.WriteByte('-')
		}
		out.WriteRune(r)
	}
	return strings.ToLower(out.String())
}

// decodes reports whether a node fits the type of a path, and reports a finding if it does not.
func (s *settings) decodes(node *yamltree.Node, path, name string) bool {
	want := settingTable[path]
	got, wanted := yamltree.TypeOf(node), settingTypes[want]
	fault, fix := fmt.Sprintf("%s is %s, not %s", name, got, wanted.is), "write "+string(wanted.name)
	switch {
	case want == aQuantity && got == yamltree.Number, got == wanted.is && fits(node, want):
		return true
	case got == wanted.is:
		fault = name + " cannot be " + s.part.Document.Quote(node.Value)
	case want == aString && (got == yamltree.Number || got == yamltree.Boolean):
		fix = "put it in quotes"
	case got == yamltree.String && (wanted.is == yamltree.Number || wanted.is == yamltree.Boolean):
		fix += ", without quotes"
	}
	if !placeholder.OnLine(s.part, node.Line) {
		s.report(s.part.AtNode(node).Rule("kubelet-setting-type", path).Finding(fault, Exits, fix))
	}
	return false
}

func fits(node *yamltree.Node, want settingType) bool {
	switch want {
	case aDuration, aQuantity:
		return settingTypes[want].name.takes(node.Value)
	case anInt32, anInt64:
		var number float64
		return node.Decode(&number) == nil && number == math.Trunc(number) && (want == anInt64 || math.Abs(number) <= math.MaxInt32)
	}
	return true
}
