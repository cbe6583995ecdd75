// Package yurtgate embeds the manifests that the command line evaluates and installs.
package yurtgate

import "embed"

// Files holds the pack as it lies in the repository.
//
//go:embed templates constraints deploy
var Files embed.FS
