// Package yurtgate embeds the manifests that the command line evaluates and installs.
package yurtgate

import "embed"

// Files holds the pack as it lies in the repository.
//
//go:embed templates constraints deploy
var Files embed.FS

// Libraries holds the Rego that users' rules are built with.
//
//go:embed rego/lib/*.rego
var Libraries embed.FS
