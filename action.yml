name: Plumbline gate
description: Previews a Pulumi stack, and fails on the policy findings that its deployed state does not have already.
branding:
  icon: check-circle
  color: blue

inputs:
  stack:
    description: The stack to preview, as ORG/PROJECT/STACK.
    required: true
  config:
    description: The policy-pack config file.
    required: true
  work-dir:
    description: The folder of Pulumi.yaml, from the root of the repository.
    default: .
  previous-config:
    description: The config file that is deployed now. With it, a change of tags that would roll nodes or replace a resource fails too.
    default: ""
  version:
    description: The release to install. By default, the one that this action is part of.
    default: ""
  repository:
    description: The repository that has the releases. By default, this action's own.
    default: ""
  token:
    description: A token that can read that repository.
    default: ${{ github.token }}

outputs:
  markdown:
    description: The path of the report, for a pull-request comment.
    value: ${{ steps.gate.outputs.markdown }}
  sarif:
    description: The path of the findings as SARIF, for code scanning.
    value: ${{ steps.gate.outputs.sarif }}

# Inputs reach the scripts as variables, so that none is ever read as shell.
runs:
  using: composite
  steps:
    - name: Install Plumbline
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/install.sh"
      env:
        PLUMBLINE_VERSION: ${{ inputs.version }}
        PLUMBLINE_REPOSITORY: ${{ inputs.repository || github.action_repository }}
        GH_TOKEN: ${{ inputs.token }}
    - name: Run the gate
      id: gate
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/gate.sh"
      env:
        GATE_STACK: ${{ inputs.stack }}
        GATE_CONFIG: ${{ inputs.config }}
        GATE_WORK_DIR: ${{ inputs.work-dir }}
        GATE_PREVIOUS_CONFIG: ${{ inputs.previous-config }}
