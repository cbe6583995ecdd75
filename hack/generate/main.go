// Command generate rewrites the files that derive from the rules. Run it at the root of a checkout.
package main

import (
	"log"
	"os"

	"github.com/yurtgate/yurtgate/internal/policy/packgen"
)

func main() {
	files, err := packgen.Generate(os.DirFS("."))
	if err == nil {
		err = files.Write(".")
	}
	if err != nil {
		log.Fatal(err)
	}
}
