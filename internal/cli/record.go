package cli

import (
	"fmt"
	"strings"

	"github.com/plumbline-iac/plumbline/internal/cli/report"
	"github.com/plumbline-iac/plumbline/internal/saved/audit"
	"github.com/plumbline-iac/plumbline/internal/saved/packconfig"
)

// record writes an audit's faults to the config file, if the flags ask for that, and words what it did. The result then
// shows the findings as the new file has them.
func record(flags auditFlags, result *audit.Report) (string, error) {
	write, what := writeExceptions, "exceptions were"
	if flags.writeBaseline {
		write, what = writeBaseline, "baseline was"
	} else if !flags.writeExceptions {
		return "", nil
	}
	written, err := write(flags, result)
	if err != nil {
		return "", fmt.Errorf("the %s not written to %s: %w", what, flags.config, err)
	}
	if len(result.Failed) > 0 {
		written += "\nnothing was recorded of what could not be read; mend that and run this again"
	}
	if unchecked := result.Counts().Unchecked; unchecked > 0 {
		written += "\na fault in the " + report.Count(unchecked, "unchecked value") +
			" would still block; to check secrets, pipe in an export with --show-secrets"
	}
	return written, nil
}

func writeBaseline(flags auditFlags, result *audit.Report) (string, error) {
	var tally packconfig.Tally
	survey := result.Survey()
	config, err := packconfig.Update(flags.config, func(current *packconfig.File) (text []byte, err error) {
		text, tally, err = current.WithBaseline(survey, flags.prune)
		return text, err
	})
	if err != nil {
		return "", err
	}
	result.Recorded(config)
	switch added := "added " + report.Count(len(tally.Added), "fault") + " to the baseline in " + flags.config; {
	case flags.prune && len(tally.Stale) > 0:
		return fmt.Sprintf("%s, and pruned %d", added, len(tally.Stale)), nil
	case len(tally.Added) > 0:
		return added, nil
	}
	return "the baseline lacks no fault, so " + flags.config + " was not written", nil
}

// writeExceptions only ever adds, so an input that could not be read costs no exception.
func writeExceptions(flags auditFlags, result *audit.Report) (string, error) {
	targets, count := result.Targets()
	if count == 0 {
		return "no finding needs an exception, so " + flags.config + " was not written", nil
	}
	config, err := packconfig.Update(flags.config, func(current *packconfig.File) ([]byte, error) {
		return current.WithExceptions(flags.reason, targets)
	})
	if err != nil {
		return "", err
	}
	result.Except(config.Exceptions)
	written := "excepted " + report.Count(count, "finding") + " in " + flags.config
	return strings.Join(append([]string{written}, config.Exceptions.TooLargeForCloud()...), "\n"), nil
}
