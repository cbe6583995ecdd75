# For .github/workflows/ of a repository with a copy of yurtgate in yurtgate/, your overlay and its gator
# suites in policy/ (as in examples/vendored), your NodePools in pools/, and a recent snapshot.yaml.
name: policy
on: pull_request
permissions:
  contents: read
jobs:
  verify:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          # The merge commit and its first parent, the base.
          fetch-depth: 2
      - uses: actions/setup-go@v5
        with:
          go-version-file: yurtgate/go.mod
          cache-dependency-path: yurtgate/go.sum
      - name: Build yurtgate and the gator that it pins
        run: go -C yurtgate install ./cmd/yurtgate github.com/open-policy-agent/gatekeeper/v3/cmd/gator
      - name: Test the policy
        run: |
          mkdir policy/rendered
          kubectl kustomize policy --output policy/rendered
          gator verify policy/tests
      - name: Judge the change to the pools
        run: >-
          yurtgate check --base HEAD^ pools --state snapshot.yaml --policy policy/rendered --no-defaults
          --as system:serviceaccount:flux-system:kustomize-controller -o markdown >> "$GITHUB_STEP_SUMMARY"
