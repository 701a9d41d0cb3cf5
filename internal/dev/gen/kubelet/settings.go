package main

import (
	"errors"
	"fmt"
	"go/ast"
	"go/types"
	"reflect"
	"strings"
)

// packages are those that KubeletConfiguration draws its types from, by the name that it imports them under.
var packages = map[string]struct{ module, folder string }{
	"kubelet":    {"k8s.io/kubelet", "config/v1beta1"},
	"logsapi":    {"k8s.io/component-base", "logs/api/v1"},
	"tracingapi": {"k8s.io/component-base", "tracing/api/v1"},
	"v1":         {"k8s.io/api", "core/v1"},
}

// leaves maps Go's own types, and those that decode themselves, to the names of their types in package kubelet.
var leaves = map[string]string{
	"string": "aString", "bool": "aBoolean", "int": "anInt64", "int32": "anInt32", "uint32": "anInt64", "int64": "anInt64", "float64": "aNumber",
	"metav1.Duration": "aDuration", "metav1.Time": "aString", "resource.Quantity": "aQuantity", "resource.QuantityValue": "aQuantity",
	"TimeOrMetaDuration": "anything",
}

type settingsReader struct {
	declared map[string]ast.Expr
	settings map[string]string
}

// readSettings returns the type at each path. A list's items are under "[]", and a map's values under ".*".
func readSettings() (map[string]string, error) {
	r := settingsReader{declared: map[string]ast.Expr{}, settings: map[string]string{".apiVersion": "aString", ".kind": "aString"}}
	for name, source := range packages {
		files, err := parse(source.module, libraries, source.folder)
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			for node := range ast.Preorder(file) {
				if spec, isType := node.(*ast.TypeSpec); isType {
					r.declared[name+"."+spec.Name.Name] = spec.Type
				}
			}
		}
	}
	return r.settings, r.add("", "kubelet", ast.NewIdent("KubeletConfiguration"))
}

func (r settingsReader) add(path, pkg string, expr ast.Expr) error {
	name := types.ExprString(expr)
	if leaf, isLeaf := leaves[name]; isLeaf {
		r.settings[path] = leaf
		return nil
	}
	switch expr := expr.(type) {
	case *ast.StarExpr:
		return r.add(path, pkg, expr.X)
	case *ast.ArrayType:
		r.settings[path] = "aList"
		return r.add(path+"[]", pkg, expr.Elt)
	case *ast.MapType:
		r.settings[path] = "aMap"
		return r.add(path+".*", pkg, expr.Value)
	case *ast.StructType:
		r.settings[path] = "anObject"
		return r.addFields(path, pkg, expr)
	case *ast.SelectorExpr:
		return r.add(path, types.ExprString(expr.X), expr.Sel)
	}
	if underlying, found := r.declared[pkg+"."+name]; found {
		return r.add(path, pkg, underlying)
	}
	return fmt.Errorf("%s: unknown type %s.%s", path, pkg, name)
}

func (r settingsReader) addFields(path, pkg string, object *ast.StructType) error {
	var errs []error
	for _, field := range object.Fields.List {
		name := ""
		if field.Tag != nil {
			name, _, _ = strings.Cut(reflect.StructTag(literal(field.Tag)).Get("json"), ",")
		}
		switch {
		case name == "-", types.ExprString(field.Type) == "metav1.TypeMeta":
		case name == "":
			errs = append(errs, r.add(path, pkg, field.Type))
		default:
			errs = append(errs, r.add(path+"."+name, pkg, field.Type))
		}
	}
	return errors.Join(errs...)
}
