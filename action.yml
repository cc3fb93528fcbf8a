name: aunx gate
description: Run the project's checks, done items and findings, and refuse a change that weakens them.
branding:
  icon: check-circle
  color: green

inputs:
  working-directory:
    description: The project's folder.
    default: .
  base:
    description: The ref to hold the change against. By default it comes from the event.
    default: ""
  label-prefix:
    description: A pull request label of this prefix and an item's id waives that item.
    default: "aunx-waive:"
  python:
    description: Python 3.11 or later, for aunx itself. The project's tests run on the project's own interpreter.
    default: python3
  plugins:
    description: Requirements to install beside aunx, separated by spaces.
    default: ""
  token:
    description: Reads the pull request's labels in a merge queue and after the merge.
    default: ${{ github.token }}

outputs:
  junit:
    description: Path of the JUnit XML report.
    value: ${{ steps.gate.outputs.junit }}
  sarif:
    description: Path of the SARIF report.
    value: ${{ steps.gate.outputs.sarif }}

runs:
  using: composite
  steps:
    # An environment of its own, so that the change under judgement cannot supply the judge.
    - name: Install aunx
      shell: bash
      env:
        PYTHON: ${{ inputs.python }}
        PLUGINS: ${{ inputs.plugins }}
      run: |
        read -ra plugins <<< "$PLUGINS"
        "$PYTHON" -I -m venv "$RUNNER_TEMP/aunx"
        "$RUNNER_TEMP/aunx/bin/python" -I -m pip install --quiet "$GITHUB_ACTION_PATH" "${plugins[@]}"

    - name: Fetch the base
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        BRANCH: ${{ github.base_ref || github.event.repository.default_branch }}
        BEFORE: ${{ github.event_name == 'push' && github.event.before || '' }}
      run: |
        if [ "$(git rev-parse --is-shallow-repository)" = true ]; then
          git fetch --quiet --no-tags --unshallow origin ${BRANCH:+"+refs/heads/$BRANCH:refs/remotes/origin/$BRANCH"}
        fi
        # After a forced push no branch leads to this commit. The gate says so if it needs one that is gone.
        if [ -n "${BEFORE//0/}" ] && ! git cat-file -e "$BEFORE" 2> /dev/null; then
          git fetch --quiet --no-tags origin "$BEFORE" || true
        fi

    # A step apart, so that the token is not in the environment of the project's checks.
    - name: Read the labels
      shell: bash
      env:
        GH_TOKEN: ${{ inputs.token }}
        LABELS: ${{ join(github.event.pull_request.labels.*.name, fromJSON('"\n"')) }}
        QUEUED: ${{ github.event.merge_group.head_ref }}
      run: |
        ask() { gh api "repos/$GITHUB_REPOSITORY/$1" --jq "$2" || echo "::warning::No waivers: cannot read labels" >&2; }
        if [[ "$QUEUED" =~ /pr-([0-9]+)-[0-9a-f]+$ ]]; then
          LABELS="$(ask "pulls/${BASH_REMATCH[1]}" '.labels[].name')"
        elif [ "$GITHUB_EVENT_NAME" = push ]; then
          LABELS="$(ask "commits/$GITHUB_SHA/pulls" '.[] | select(.merged_at) | .labels[].name')"
        fi
        printf '%s\n' "$LABELS" > "$RUNNER_TEMP/aunx-labels"

    - name: Gate
      id: gate
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        BASE: ${{ inputs.base }}
        PREFIX: ${{ inputs.label-prefix }}
      run: |
        reports="$(mktemp -d "$RUNNER_TEMP/aunx-reports.XXXXXX")"
        printf 'junit=%s\nsarif=%s\n' "$reports/gate.xml" "$reports/gate.sarif" >> "$GITHUB_OUTPUT"
        options=(--junit "$reports/gate.xml" --sarif "$reports/gate.sarif" ${BASE:+"--base=$BASE"})
        while IFS= read -r label; do
          if [[ "$label" == "$PREFIX"?* ]]; then options+=("--waive=${label#"$PREFIX"}"); fi
        done < "$RUNNER_TEMP/aunx-labels"
        "$RUNNER_TEMP/aunx/bin/aunx" gate "${options[@]}"
