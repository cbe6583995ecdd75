- id: yurtgate-check
  name: yurtgate check
  description: Says whether the cluster would admit the commit's change to OpenYurt NodePools.
  language: script
  entry: tools/released.sh check --offline --base HEAD
  args: [.]
  pass_filenames: false
  # pre-commit skips other hooks for a commit that only deletes files, such as a pool's.
  always_run: true
  # A check that passes still reports effects, and what it could not evaluate.
  verbose: true
