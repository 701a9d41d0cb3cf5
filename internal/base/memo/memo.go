// Package memo lets independent checks share the work that they do on one value.
package memo

import "sync"

// Table holds the results for one value. The zero Table is empty.
type Table struct {
	mutex   sync.Mutex
	entries []entry
}

type entry struct {
	key  *byte
	once any
}

// Per returns a function that runs compute once for each value, and keeps the result in the value's table.
func Per[V, T any](tableOf func(V) *Table, compute func(V) T) func(V) T {
	key := new(byte)
	return func(value V) T {
		table := tableOf(value)
		table.mutex.Lock()
		var once func() T
		for _, e := range table.entries {
			if e.key == key {
				once, _ = e.once.(func() T)
			}
		}
		if once == nil {
			once = sync.OnceValue(func() T { return compute(value) })
			table.entries = append(table.entries, entry{key, once})
		}
		table.mutex.Unlock()
		return once()
	}
}
