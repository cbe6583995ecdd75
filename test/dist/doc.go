// Package dist uses what `make dist` built the way a user would. Its tests need the build tag dist: `make test-dist`.
package dist
