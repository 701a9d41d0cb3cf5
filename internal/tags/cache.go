package tags

import "sync"

// cached remembers what compute returns for each type token.
func cached[T any](compute func(typ string) T) func(string) T {
	var results sync.Map
	return func(typ string) T {
		stored, _ := results.Load(typ)
		result, found := stored.(T)
		if !found {
			result = compute(typ)
			results.Store(typ, result)
		}
		return result
	}
}
