package cli

import (
	"fmt"
	"io"
	"os"
	"runtime"

	"golang.org/x/term"
)

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

func (a *app) colour() bool {
	// The old Windows console shows colour codes as text; newer terminals set one of these.
	oldConsole := runtime.GOOS == "windows" && os.Getenv("WT_SESSION")+os.Getenv("TERM")+os.Getenv("TERM_PROGRAM") == ""
	return isTerminal(a.stdout) && os.Getenv("NO_COLOR") == "" && !oldConsole
}

// progress returns what keeps a count of files on the terminal and wipes it at the end, or nil where there is none.
func (a *app) progress() func(done, total int) {
	if !isTerminal(a.stderr) {
		return nil
	}
	return func(done, total int) {
		text := fmt.Sprintf("Read %d of %d files", done, total)
		if done == total {
			text = fmt.Sprintf("%*s\r", len(text), "")
		}
		_, _ = io.WriteString(a.stderr, "\r"+text)
	}
}
