// Package examples runs the example projects, and the user-data builders, on the real engine.
package examples
