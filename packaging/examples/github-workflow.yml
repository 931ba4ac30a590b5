# A GitHub workflow that fails only on what is new against the default branch's history.
# The runner needs version 2.327.1 or later of GitHub's agent, Java 17, an OpenCL driver, and bin/clpulse of the slim executor on its PATH.
# Set the variable CLPULSE_SERVER (the server's URL) and the secret CLPULSE_TOKEN (its write token).
name: OpenCL tests
on: [push, pull_request]
permissions:
  contents: read
jobs:
  test:
    runs-on: [self-hosted, linux]
    env:
      CLPULSE_SERVER: ${{ vars.CLPULSE_SERVER }}
      CLPULSE_TOKEN: ${{ secrets.CLPULSE_TOKEN }}
      DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
    steps:
      - uses: actions/checkout@v7
        with:
          # The position is the number of commits, so it needs the whole history.
          fetch-depth: 0
      # Build ./build/opencl_tests here.
      # All but the default branch is a change. A pull request's name is NUMBER/merge, whatever its own branch is called.
      # The base is the newest build at or before the commit where the change leaves the default branch, so that commit
      # need not have been tested.
      - run: |
          set --
          if [ "$GITHUB_REF" != "refs/heads/$DEFAULT_BRANCH" ]; then
            base=$(git merge-base HEAD "origin/$DEFAULT_BRANCH")
            set -- --base "position:$(git rev-list --count --first-parent "$base")" --branch "$GITHUB_REF_NAME"
          fi
          clpulse exec --fail-on regression --retry 2 --summary "$GITHUB_STEP_SUMMARY" "$@" \
            --revision "$GITHUB_SHA" --position "$(git rev-list --count --first-parent HEAD)" --job "$GITHUB_RUN_ID" \
            -- ./build/opencl_tests
