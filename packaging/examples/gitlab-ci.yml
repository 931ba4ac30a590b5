# A GitLab job that fails only on what is new against the default branch's history.
# The runner needs Java 17, an OpenCL driver, and bin/clpulse of the slim executor on its PATH.
# Set CLPULSE_SERVER (the server's URL) and CLPULSE_TOKEN (its write token, masked) as CI/CD variables.
opencl-tests:
  tags: [gpu]
  variables:
    # The position is the number of commits, so it needs the whole history.
    GIT_DEPTH: "0"
  script:
    - if [ "$CI_COMMIT_BRANCH" != "$CI_DEFAULT_BRANCH" ]; then export CLPULSE_BRANCH="$CI_COMMIT_REF_NAME"; fi
    - >-
      clpulse exec --fail-on regression --retry 2
      --revision "$CI_COMMIT_SHA" --position "$(git rev-list --count --first-parent HEAD)" --job "$CI_PIPELINE_ID"
      -- ./build/opencl_tests
