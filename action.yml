name: mcp-lab
description: Fails the job when real MCP clients of any era do not work against your server or fleet.

inputs:
  url:
    description: An endpoint that is already listening. Give this or "lab".
  lab:
    description: A lab file. The action starts its servers, waits for them and stops them.
  token:
    description: A bearer token for your server.
  call:
    description: A tool that is safe to call, as TOOL={"json":"arguments"}. Without it no tool is called.
  accept:
    description: A file of known findings, each with a reason.
  baseline:
    description: An earlier results.json. A regression since then fails the job.
  skip:
    description: Stages to leave out, separated by commas.
  out:
    description: The folder for the report, results.json, junit.xml and the traces.
    default: mcp-lab-results

runs:
  using: composite
  steps:
    - name: Install mcp-lab
      shell: bash
      working-directory: ${{ github.action_path }}
      run: node scripts/prepare.mjs
    - name: Run the lab
      shell: bash
      run: '"$GITHUB_ACTION_PATH/.ci/gate"'
      env:
        INPUT_URL: ${{ inputs.url }}
        INPUT_LAB: ${{ inputs.lab }}
        INPUT_TOKEN: ${{ inputs.token }}
        INPUT_CALL: ${{ inputs.call }}
        INPUT_ACCEPT: ${{ inputs.accept }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_SKIP: ${{ inputs.skip }}
        INPUT_OUT: ${{ inputs.out }}
