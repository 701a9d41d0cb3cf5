package main

import (
	"fmt"
	"slices"
	"time"
)

// series has one figure for each round.
type series []float64

// interleave runs every job once in each round, so that a busy moment slows
// them alike, and returns each job's times in seconds. The job that goes first
// changes from round to round.
func interleave(rounds int, jobs ...func() time.Duration) []series {
	times := make([]series, len(jobs))
	for round := range rounds {
		for turn := range jobs {
			job := (round + turn) % len(jobs)
			times[job] = append(times[job], jobs[job]().Seconds())
		}
	}
	return times
}

func timed(work func()) func() time.Duration {
	return func() time.Duration {
		started := time.Now()
		work()
		return time.Since(started)
	}
}

// combine pairs two series round by round.
func (s series) combine(other series, f func(a, b float64) float64) series {
	combined := make(series, len(s))
	for i := range s {
		combined[i] = f(s[i], other[i])
	}
	return combined
}

func (s series) over(other series) series {
	return s.combine(other, func(a, b float64) float64 { return a / b })
}

func (s series) median() float64 {
	sorted := slices.Sorted(slices.Values(s))
	return (sorted[(len(s)-1)/2] + sorted[len(s)/2]) / 2
}

// goal words the verdict on a figure.
type goal func(figure float64) string

func noGoal(float64) string { return "" }

func atMost(limit float64) goal {
	return func(figure float64) string { return verdict(figure <= limit, "at most", limit) }
}

func atLeast(limit float64) goal {
	return func(figure float64) string { return verdict(figure >= limit, "at least", limit) }
}

func verdict(met bool, relation string, limit float64) string {
	if met {
		return fmt.Sprintf("meets %s %g", relation, limit)
	}
	return fmt.Sprintf("MISSES %s %g", relation, limit)
}

func report(what string, figures series, want goal, detail string) {
	spread := fmt.Sprintf("(%.2f to %.2f)", slices.Min(figures), slices.Max(figures))
	fmt.Printf("  %-44s %7.2f %-18s %-21s %s\n", what, figures.median(), spread, want(figures.median()), detail)
}

func reportRatio(what string, times, base series, want goal) {
	report(what, times.over(base), want, fmt.Sprintf("%.3f s / %.3f s", times.median(), base.median()))
}
