name: yurtgate check
description: Says whether the cluster would admit a change to OpenYurt NodePools, and what it would do to their nodes.
branding: {icon: shield, color: green}
inputs:
  args:
    description: The arguments of `yurtgate check`, split at white space. HEAD^ needs a checkout with a fetch-depth of 2.
    default: --base HEAD^ .
runs:
  using: composite
  steps:
    - shell: bash
      env:
        ARGS: ${{ inputs.args }}
        ACTION_REPOSITORY: ${{ github.action_repository }}
      run: |
        set -f -o pipefail
        export YURTGATE_REPOSITORY=${YURTGATE_REPOSITORY:-$GITHUB_SERVER_URL/$ACTION_REPOSITORY}
        "$GITHUB_ACTION_PATH/tools/released.sh" check -o markdown $ARGS | tee -a "$GITHUB_STEP_SUMMARY"
