name: cf-gen lint
description: Check prompts and specs against the agent hosts and the Completion-First policy
branding: {icon: check-circle, color: green}
inputs:
  directory:
    description: The project to lint
    default: .
  strict:
    description: Fail on warnings too
    default: "false"
runs:
  using: composite
  steps:
    - name: Identify this version
      id: version
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        hash=$(find Cargo.* build.rs src prompts kiro -type f | sort | git hash-object --stdin-paths | git hash-object --stdin)
        echo "hash=$hash" >> "$GITHUB_OUTPUT"
    - id: cache
      uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/cf-gen
        key: cf-gen-${{ runner.os }}-${{ runner.arch }}-${{ steps.version.outputs.hash }}
    - name: Build cf-gen
      if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: cargo install --locked --path "$GITHUB_ACTION_PATH" --root "$RUNNER_TEMP/cf-gen"
    - name: Lint
      shell: bash
      env:
        DIRECTORY: ${{ inputs.directory }}
        STRICT: ${{ inputs.strict }}
      run: |
        flags=(--format github)
        if [ "$STRICT" = true ]; then flags+=(--strict); fi
        "$RUNNER_TEMP/cf-gen/bin/cf-gen" -C "$DIRECTORY" lint "${flags[@]}"
