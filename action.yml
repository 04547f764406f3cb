name: Moot review
description: Reviews a pull request with AI reviewers, and comments with the findings that survive a check.

inputs:
  backend:
    description: What answers, such as anthropic or openai. Give its key in env.
    required: true
  model:
    description: The model, in place of the backend's default.
  base-url:
    description: The address of a model server.
  price:
    description: Dollars per million tokens, as IN,OUT, for a model with no list price.
  fail-on:
    description: Fail for an open finding of this severity or worse (high, medium or low). Leave it empty for no gate.
    default: high
  max-cost:
    description: The most that one push may cost, in US dollars. If it is empty, the budget of calls is the limit.
    default: "5"
  exclude:
    description: Globs of files to leave out, one on each line.
  fresh:
    description: If "true", reads the whole change again.
  token:
    description: Writes the comments, and so needs write access to pull requests.
    default: ${{ github.token }}
  bot:
    description: The login that the token comments as, if it is an app's token.
    default: github-actions[bot]

outputs:
  sarif:
    description: The path of the SARIF file. Empty if no review was held.
    value: ${{ steps.review.outputs.sarif }}
  exit-code:
    description: 0 for a pass, 3 if the gate blocked, 1 or 2 if there is no verdict. Empty if the review was skipped.
    value: ${{ steps.review.outputs.exit-code }}

runs:
  using: composite
  # Node is the job's to set up, before its checkout: setup-node starts yarn, which runs what a .yarnrc names.
  steps:
    - name: See whether this pull request can be reviewed
      id: start
      shell: bash
      env:
        PULL_REQUEST: ${{ github.event.pull_request.number }}
        HEAD_REPOSITORY: ${{ github.event.pull_request.head.repo.full_name }}
      run: |
        if [ -z "$PULL_REQUEST" ]; then
          echo "::error::Moot reviews pull requests. Run this job on the pull_request event."
          exit 1
        elif [ "$HEAD_REPOSITORY" != "$GITHUB_REPOSITORY" ] || [ "$GITHUB_ACTOR" = "dependabot[bot]" ]; then
          echo "::notice::Moot did not review this pull request: forks and Dependabot get no secrets."
        elif [[ "$GITHUB_ACTION_PATH/" == "$GITHUB_WORKSPACE/"* ]]; then
          echo "::error::Moot is not built from the checkout that it reviews. Name it as OWNER/moot@COMMIT."
          exit 1
        else
          echo "review=true" >> "$GITHUB_OUTPUT"
        fi

    - name: Build Moot
      if: steps.start.outputs.review == 'true'
      shell: bash
      working-directory: ${{ github.action_path }}
      run: |
        npm ci --include=dev --ignore-scripts --engine-strict --no-audit --no-fund
        npm run build

    # A cache cannot be overwritten, so each attempt saves its own, and the next takes the newest.
    - name: Restore the memory
      if: steps.start.outputs.review == 'true'
      uses: actions/cache/restore@v5
      with:
        path: ~/.moot/reviews
        key: moot-review-${{ github.event.pull_request.number }}-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: moot-review-${{ github.event.pull_request.number }}-

    - name: Review and comment
      id: review
      if: steps.start.outputs.review == 'true'
      shell: bash
      working-directory: ${{ github.action_path }}
      env:
        INPUT_BACKEND: ${{ inputs.backend }}
        INPUT_MODEL: ${{ inputs.model }}
        INPUT_BASE_URL: ${{ inputs.base-url }}
        INPUT_PRICE: ${{ inputs.price }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_MAX_COST: ${{ inputs.max-cost }}
        INPUT_EXCLUDE: ${{ inputs.exclude }}
        INPUT_FRESH: ${{ inputs.fresh }}
        INPUT_TOKEN: ${{ inputs.token }}
        INPUT_BOT: ${{ inputs.bot }}
      run: node action/dist/main.js

    - name: Save the memory
      if: always() && steps.review.outputs.exit-code != ''
      uses: actions/cache/save@v5
      with:
        path: ~/.moot/reviews
        key: moot-review-${{ github.event.pull_request.number }}-${{ github.run_id }}-${{ github.run_attempt }}
