name: policy
on: pull_request
permissions:
  contents: read
jobs:
  verify:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        # A snapshot tells of one cluster, so each overlay is checked against its own.
        cluster: [north, south]
    env:
      CLUSTER: ${{ matrix.cluster }}
    steps:
      - uses: actions/checkout@v4
        with:
          # The merge commit and its first parent, the base.
          fetch-depth: 2
      - uses: actions/checkout@v4
        with:
          repository: yurtgate/yurtgate
          # Pin the commit that yurtgate/ was copied from.
          ref: main
          path: .yurtgate
      - uses: actions/setup-go@v5
        with:
          go-version-file: .yurtgate/go.mod
          cache-dependency-path: .yurtgate/go.sum
      - name: Build yurtgate and the gator that it pins
        run: go -C .yurtgate install ./cmd/yurtgate github.com/open-policy-agent/gatekeeper/v3/cmd/gator
      - name: Test the policy
        run: |
          mkdir -p policy/rendered
          kubectl kustomize policy --output policy/rendered
          gator verify policy/tests
      - name: Judge the change
        run: >-
          yurtgate check --base HEAD^ "clusters/$CLUSTER" --state "snapshots/$CLUSTER.yaml"
          --policy policy --no-defaults --as system:serviceaccount:flux-system:kustomize-controller
          -o markdown >> "$GITHUB_STEP_SUMMARY"
