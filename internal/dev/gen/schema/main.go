// Command schema prints the provider's schema, for the generator of the TypeScript and Python packages.
//
//	schema VERSION
package main

import (
	"fmt"
	"log"
	"os"

	"github.com/plumbline-iac/plumbline/internal/engine/provider"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: schema VERSION")
	}
	schema, err := provider.Schema(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(string(schema))
}
