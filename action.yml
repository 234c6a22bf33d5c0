name: linkvet
description: Report the links that are broken, archived or moved. It understands GitHub.
branding:
  icon: link
  color: blue

inputs:
  command:
    description: check, merge to join the reports of shards, or diff to compare the last of several reports with the earlier ones.
    default: check
  paths:
    description: Files, folders or globs to check, or reports to merge or compare, one to a line.
    default: .
  args:
    description: Further flags, separated by white space. Put a value with spaces in quotes.
  since:
    description: Check only the lines changed since the merge base with this ref. The checkout needs fetch-depth 0.
  baseline:
    description: A file of known findings, which do not fail the step.
  cache:
    description: A file in which to keep good results.
  output:
    description: A report to write, in the format of its extension.
  fail-on:
    description: The statuses, or kinds of drift, that fail the step, separated by commas. The default is broken.
  headers:
    description: "Headers to send, one to a line, each as HOST=Name: value."
  token:
    description: A token for github.com. On GitHub Enterprise there is none by default, as the job's own belongs to that server.
    default: ${{ github.server_url == 'https://github.com' && github.token || '' }}

outputs:
  exit-status:
    description: 0 for a pass, 1 for findings, 2 for a run that cannot be trusted.
    value: ${{ steps.check.outputs.exit-status }}

runs:
  using: composite
  steps:
    # actions/setup-go would change PATH and GOTOOLCHAIN for the rest of the caller's job.
    - name: Build linkvet
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/.github/build-for-action"
    - name: Check links
      id: check
      shell: bash
      # Inputs reach the shell only as variables, so none can become a command.
      env:
        # An Enterprise server's token must not reach github.com, whether it is passed in or the job has set it.
        GH_TOKEN: ${{ (github.server_url == 'https://github.com' || inputs.token != github.token) && inputs.token || '' }}
        GITHUB_TOKEN: ""
        LINKVET_FORMAT: github
        LINKVET_SINCE: ${{ inputs.since }}
        LINKVET_BASELINE: ${{ inputs.baseline }}
        LINKVET_CACHE: ${{ inputs.cache }}
        LINKVET_OUTPUT: ${{ inputs.output }}
        LINKVET_FAIL_ON: ${{ inputs.fail-on }}
        LINKVET_HEADER: ${{ inputs.headers }}
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_ARGS: ${{ inputs.args }}
      run: |
        # Quotes group words as in a shell. Nothing else is special, so a pattern keeps its backslashes.
        args=() word='' quote='' in_word=''
        for ((i = 0; i <= ${#INPUT_ARGS}; i++)); do
          c=${INPUT_ARGS:i:1}
          if [[ -n $quote && $c == "$quote" ]]; then
            quote=''
          elif [[ -z $quote && $c == [\"\'] ]]; then
            quote=$c in_word=yes
          elif [[ -n $quote || $c == [![:space:]] ]]; then
            word+=$c in_word=yes
          elif [[ -n $in_word ]]; then
            args+=("$word")
            word='' in_word=''
          fi
        done
        if [[ -n $quote ]]; then
          echo "::error title=linkvet::args has a quote that is never closed"
          exit 2
        fi
        IFS=$'\n' read -r -d '' -a paths <<<"$INPUT_PATHS" || true

        # A cancelled job signals this shell alone. linkvet has to hear of it, and be waited for, to write its reports.
        trap 'kill -TERM "$!" 2>/dev/null || true' INT TERM
        "$RUNNER_TEMP/linkvet/bin/linkvet" "$INPUT_COMMAND" "${args[@]}" -- "${paths[@]}" &
        while true; do
          status=0
          wait "$!" || status=$?
          kill -0 "$!" 2>/dev/null || break
        done
        echo "exit-status=$status" >>"$GITHUB_OUTPUT"
        exit "$status"
