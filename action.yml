name: sabot
description: Plants small bugs in a change, and shows those that the tests do not notice.
branding: { icon: crosshair, color: red }

inputs:
  config:
    description: The settings file, if it is not sabot.toml.
  fail-under:
    description: Fail if the score is under this, such as 0.8.
  since:
    description: Mutate only the lines changed since this ref. `auto` is a pull request's base, and all lines otherwise; empty is all lines.
    default: auto
  shard:
    description: Test one share of the mutants, as K/N, and attach its manifest for a later step to merge.
  merge:
    description: Test nothing, and merge the manifests that the shards of this workflow have attached.
    default: "false"
  working-directory:
    description: The project's folder.
    default: .
  token:
    description: For the comment and for code scanning. Without the right to write, both are left out.
    default: ${{ github.token }}

outputs:
  score:
    description: From 0 to 1; empty if there was nothing to mutate.
    value: ${{ steps.run.outputs.score }}

runs:
  using: composite
  steps:
    - id: version
      shell: bash
      run: '"$GITHUB_ACTION_PATH/integrations/github/install" --name >> "$GITHUB_OUTPUT"'

    - uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/sabot/bin
        key: ${{ steps.version.outputs.name }}

    - name: Install sabot
      shell: bash
      run: '"$GITHUB_ACTION_PATH/integrations/github/install" "$RUNNER_TEMP/sabot/bin"'

    - if: inputs.merge != 'true'
      uses: actions/cache/restore@v4
      with:
        path: ${{ inputs.working-directory }}/.sabot/sabot.db*
        key: sabot-verdicts-${{ github.job }}-${{ inputs.working-directory }}-${{ inputs.shard }}-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: sabot-verdicts-${{ github.job }}-${{ inputs.working-directory }}-${{ inputs.shard }}-

    - if: inputs.merge == 'true'
      uses: actions/download-artifact@v4
      with:
        pattern: sabot-shard-*
        path: ${{ runner.temp }}/sabot/shards

    - id: run
      name: Run sabot
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_FAIL_UNDER: ${{ inputs.fail-under }}
        INPUT_SINCE: ${{ inputs.since }}
        INPUT_SHARD: ${{ inputs.shard }}
        INPUT_MERGE: ${{ inputs.merge }}
      run: '"$GITHUB_ACTION_PATH/integrations/github/run"'

    - if: always() && inputs.merge != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ inputs.working-directory }}/.sabot/sabot.db*
        key: sabot-verdicts-${{ github.job }}-${{ inputs.working-directory }}-${{ inputs.shard }}-${{ github.run_id }}-${{ github.run_attempt }}

    - if: steps.run.outputs.artifact != ''
      uses: actions/upload-artifact@v4
      with:
        name: ${{ steps.run.outputs.artifact }}
        path: ${{ runner.temp }}/sabot/reports
        overwrite: true

    - if: steps.run.outputs.artifact != '' && inputs.shard == ''
      name: Comment, and upload SARIF
      shell: bash
      env:
        INPUT_TOKEN: ${{ inputs.token }}
        INPUT_FOLDER: ${{ inputs.working-directory }}
      run: python3 "$GITHUB_ACTION_PATH/integrations/github/publish.py" "$RUNNER_TEMP/sabot/reports"

    - name: Gate
      shell: bash
      env:
        STATUS: ${{ steps.run.outputs.status }}
      run: exit "$STATUS"
