package provider

import (
	"reflect"
	"regexp"
	"slices"
	"strings"
)

// field is a property of an object.
type field struct {
	reflect.StructField
	required bool
}

// fieldsOf returns the properties of a struct, each with its index from the top.
func fieldsOf(object reflect.Type) []field {
	var fields []field
	for own := range object.Fields() {
		// A type parameter cannot be embedded, so a tag stands in for that.
		if own.Anonymous || own.Tag.Get("embed") != "" {
			for _, inner := range fieldsOf(own.Type) {
				inner.Index = slices.Concat(own.Index, inner.Index)
				fields = append(fields, inner)
			}
		} else if own.Tag.Get("doc") != "" {
			fields = append(fields, field{own, own.Tag.Get("required") != ""})
		}
	}
	return fields
}

var (
	goName    = regexp.MustCompile(`[A-Za-z0-9]+`)
	wordStart = regexp.MustCompile(`([a-z0-9])([A-Z])|([A-Z])([A-Z][a-z])`)
)

// snakeCase spells a Go name as Python does: ServiceCIDR is service_cidr.
func snakeCase(name string) string {
	return strings.ToLower(wordStart.ReplaceAllString(name, "$1${3}_$2$4"))
}

// camelCase spells each Go name in a path as the schema does: Cluster.ServiceCIDR is cluster.serviceCidr.
func camelCase(path string) string {
	return goName.ReplaceAllStringFunc(path, func(name string) string {
		words := strings.Split(snakeCase(name), "_")
		for i, word := range words[1:] {
			words[i+1] = strings.ToUpper(word[:1]) + word[1:]
		}
		return strings.Join(words, "")
	})
}
