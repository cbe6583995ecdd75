name: release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read
concurrency: release
jobs:
  test:
    uses: ./.github/workflows/test.yaml
  publish:
    needs: test
    runs-on: ubuntu-latest
    timeout-minutes: 90
    permissions:
      contents: write
      packages: write
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-go@v5
        with:
          go-version: "1.26"
          check-latest: true
          cache: false
      - uses: azure/setup-helm@v4
      - name: Name the release
        run: |
          if [ "$GITHUB_REF_NAME" != "v$(make -s version)" ]; then
            echo "The tag is $GITHUB_REF_NAME, but internal/version says $(make -s version)." >&2
            exit 1
          fi
          echo "REPOSITORY=$GITHUB_REPOSITORY" >> "$GITHUB_ENV"
          echo "REGISTRY=ghcr.io/${GITHUB_REPOSITORY,,}" >> "$GITHUB_ENV"
      - run: make dist
      - name: Push the images, the chart, the bundle and the catalog
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<<"$GH_TOKEN"
          helm registry login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<<"$GH_TOKEN"
          gh auth setup-git
          git config --global user.name "$GITHUB_ACTOR"
          git config --global user.email "$GITHUB_ACTOR_ID+$GITHUB_ACTOR@users.noreply.github.com"
          make push CATALOG_REMOTE="$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
      # Last, so that no release names an image that is not there.
      - name: Publish the files
        env:
          GH_TOKEN: ${{ github.token }}
        run: >-
          gh release create "$GITHUB_REF_NAME" dist/* --verify-tag --title "$GITHUB_REF_NAME"
          --notes "The [changelog]($GITHUB_SERVER_URL/$GITHUB_REPOSITORY/blob/$GITHUB_REF_NAME/CHANGELOG.md) says what is new."
