// Command generate rewrites what the pack has beyond the output of `yurtgate rule build`. Run it at the root of a checkout.
package main

import (
	"log"

	"github.com/yurtgate/yurtgate/internal/policy/rulegen"
	"github.com/yurtgate/yurtgate/internal/policy/rulesource"
)

func main() {
	files, err := generate(".")
	if err != nil {
		log.Fatal(err)
	}
	if _, err := files.Write(); err != nil {
		log.Fatal(err)
	}
}

func generate(root string) (*rulegen.Output, error) {
	p, err := rulesource.Open(root)
	if err != nil {
		return nil, err
	}
	files, err := packFiles(p)
	if err != nil {
		return nil, err
	}
	controller, err := controllerPage(root)
	if err != nil {
		return nil, err
	}
	files.Add("docs/reference/controller.md", "hack/generate", controller)
	files.Add("docs/reference/commands.md", "internal/cli", commandsPage())
	return files, nil
}
