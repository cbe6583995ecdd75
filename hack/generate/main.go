// Command generate rewrites what the pack has beyond the output of `yurtgate rule build`. Run it at the root of a checkout.
package main

import (
	"log"

	"github.com/yurtgate/yurtgate/internal/policy/packgen"
	"github.com/yurtgate/yurtgate/internal/policy/project"
)

func main() {
	if err := generate(); err != nil {
		log.Fatal(err)
	}
}

func generate() error {
	p, err := project.Open(".")
	if err != nil {
		return err
	}
	files, err := packgen.Generate(p)
	if err == nil {
		_, err = files.Write()
	}
	return err
}
