package bootrules

import (
	"fmt"
	"testing"

	"github.com/plumbline-iac/plumbline/internal/boot"
)

// BenchmarkJudge judges a clean script of 2 KB in MIME, as most templates hold.
func BenchmarkJudge(b *testing.B) {
	data := "MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=B\n\n--B\nContent-Type: text/x-shellscript\n\n#!/bin/bash\n"
	for step := 0; len(data) < 2048; step++ {
		data += fmt.Sprintf("if [ ! -d \"/srv/%d\" ]; then\n  mkdir -p \"/srv/%[1]d\"\n  echo \"ready on $(hostname) at ${SECONDS}s\" | tee -a /var/log/app.log\nfi\n", step)
	}
	data += "--B--\n"
	b.ReportAllocs()
	for b.Loop() {
		if findings := Judge(data, false, boot.Reader{Family: boot.AL2023, Merger: boot.EKS}).Findings; len(findings) > 0 {
			b.Fatal(findings)
		}
	}
}
