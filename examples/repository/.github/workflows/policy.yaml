name: policy
on: pull_request
permissions:
  contents: read
jobs:
  pools:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        # A snapshot tells of one cluster, so each overlay is checked against its own.
        cluster: [north, south]
    steps:
      - uses: actions/checkout@v4
        with:
          # The merge commit and its first parent, the base.
          fetch-depth: 2
      - name: Check out the base
        # Its policy and its snapshots judge the change, so that a pull request cannot exempt itself.
        run: git worktree add --detach "$RUNNER_TEMP/base" HEAD^
      - name: Judge the change
        # The release that yurtgate/ was copied from.
        uses: yurtgate/yurtgate@v0.3.0
        with:
          args: >-
            --base HEAD^ clusters/${{ matrix.cluster }} policy stages --offline --fail-on-gaps
            --state ${{ runner.temp }}/base/snapshots/${{ matrix.cluster }}.yaml
            --policy ${{ runner.temp }}/base/policy --no-defaults
            --as system:serviceaccount:flux-system:kustomize-controller
  # Optional: leave this job out if you keep no suite in policy/tests.
  exemptions:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - name: Fetch gator
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          gh release download v3.23.1 --repo open-policy-agent/gatekeeper --pattern 'gator-*-linux-amd64.tar.gz' --output - |
            tar -xz -C "$RUNNER_TEMP" gator
          echo "$RUNNER_TEMP" >> "$GITHUB_PATH"
      - name: Test the policy
        run: |
          mkdir -p policy/rendered
          kubectl kustomize policy --output policy/rendered
          gator verify policy/tests
