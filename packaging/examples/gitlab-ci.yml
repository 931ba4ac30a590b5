# A GitLab job that fails only on what is new against the default branch's history.
# The runner needs Java 17, an OpenCL driver, and bin/clpulse of the slim executor on its PATH.
# Set CLPULSE_SERVER (the server's URL) and CLPULSE_TOKEN (its write token, masked) as CI/CD variables.
# If the pipelines of forks can reach the server too, set UPSTREAM_PROJECT to this project's path, as in group/name.
opencl-tests:
  tags: [gpu]
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH && $CI_OPEN_MERGE_REQUESTS == null
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  variables:
    # The position is the number of commits, so it needs the whole history.
    GIT_DEPTH: "0"
  script:
    # All but this project's default branch is a change, whatever its branch is called. Its base is the newest build at
    # or before the commit where it leaves that branch, so that commit need not have been tested.
    - |
      upstream=origin
      if [ "${UPSTREAM_PROJECT:-$CI_PROJECT_PATH}" != "$CI_PROJECT_PATH" ]; then
        upstream="$CI_SERVER_URL/$UPSTREAM_PROJECT.git"
      fi
      if [ -n "$CI_MERGE_REQUEST_IID" ] || [ "$CI_COMMIT_BRANCH" != "$CI_DEFAULT_BRANCH" ] || [ "$upstream" != origin ]; then
        base="${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_DIFF_BASE_SHA}"
        if [ -z "$base" ] || [ "${CI_MERGE_REQUEST_TARGET_BRANCH_NAME:-$CI_DEFAULT_BRANCH}" != "$CI_DEFAULT_BRANCH" ]; then
          git fetch --quiet "$upstream" "$CI_DEFAULT_BRANCH"
          base=$(git merge-base HEAD FETCH_HEAD)
        fi
        set -- --base "position:$(git rev-list --count --first-parent "$base")" \
          --branch "${CI_MERGE_REQUEST_SOURCE_PROJECT_PATH:-$CI_PROJECT_PATH}:$CI_COMMIT_REF_NAME"
      else
        set --
      fi
    - >-
      clpulse exec --fail-on regression --retry 2 --junit junit.xml "$@"
      --revision "$CI_COMMIT_SHA" --position "$(git rev-list --count --first-parent HEAD)" --job "$CI_PIPELINE_ID"
      -- ./build/opencl_tests
  artifacts:
    when: always
    reports:
      junit: junit.xml
