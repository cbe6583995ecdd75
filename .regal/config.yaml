capabilities:
  from:
    engine: opa
    version: v1.3.0
rules:
  idiomatic:
    # A rule's folder is its id, which has hyphens; the libraries are one file each.
    directory-package-mismatch:
      level: ignore
    # Gatekeeper's entry point is always `violation`.
    no-defined-entrypoint:
      level: ignore
  imports:
    unresolved-reference:
      level: error
      # Gatekeeper fills this at run time.
      except-paths: [data.inventory, data.inventory.**]
  performance:
    with-outside-test-context:
      level: error
      ignore:
        files: ["*_test.rego"]
  style:
    # A message is one string, so that it can be searched for.
    line-length:
      level: ignore
    # Rules ask about the one request under review.
    external-reference:
      level: ignore
