package rig

import "maps"

// For is a copy of the environment that reports to another test, such as a subtest.
func (e *Env) For(t T) *Env {
	other := *e
	other.t, other.vars = t, maps.Clone(e.vars)
	return &other
}
