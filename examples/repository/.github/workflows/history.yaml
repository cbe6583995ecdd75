name: history
on:
  # Twice a day, so that one late or dropped run does not leave a day without an audit.
  schedule: [{cron: "17 5,17 * * *"}]
  workflow_dispatch:
permissions:
  contents: write
concurrency: history
jobs:
  audit:
    # The runner must be able to reach the clusters.
    runs-on: ubuntu-latest
    env:
      CONTEXTS: --context north --context south
    steps:
      - uses: actions/checkout@v4
      - name: Fetch yurtgate
        uses: actions/checkout@v4
        with:
          # The release that yurtgate/ was copied from. Its script fetches and verifies the program.
          repository: yurtgate/yurtgate
          ref: v0.3.0
          path: .release
          persist-credentials: false
      - name: Open the history
        # It has a branch of its own, which no deployer reads.
        run: |
          if git fetch --depth 1 origin audits:audits; then git switch audits; else git switch --orphan audits; fi
          mkdir -p audits
      - name: Audit the clusters
        env:
          # A kubeconfig with those contexts, and only the rights of an audit.
          CONFIG: ${{ secrets.AUDIT_KUBECONFIG }}
        run: |
          export KUBECONFIG=$RUNNER_TEMP/kubeconfig
          (umask 077 && printf '%s\n' "$CONFIG" > "$KUBECONFIG")
          read -ra contexts <<< "$CONTEXTS"
          audit=(.release/tools/released.sh audit "${contexts[@]}" --fail-on never)
          # A cluster that cannot be read fails the job, but the others are still kept and reported.
          status=0
          "${audit[@]}" --history audits --since 31d -o html > period.html || status=$?
          "${audit[@]}" -o json > "audits/$(date -u +%Y-%m-%dT%H%M%S).json" || status=$?
          exit "$status"
      - name: Keep the audit
        if: ${{ !cancelled() }}
        run: |
          git add audits
          git -c user.name=yurtgate -c user.email=yurtgate@users.noreply.github.com commit --message "Audit of $(date -u +%F)"
          git push origin audits
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: period
          path: period.html
