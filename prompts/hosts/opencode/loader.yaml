skills:
  quirks: [drops-nameless, runs-commands]
  arguments: from-one
  clash: picks one of them at random
agents:
  required: [description]
  # Any other key is passed to the model's provider.
  quirks: [takes-any-key, needs-tool-map, needs-provider]
  effort_key: reasoningEffort
  more_efforts: [none, minimal]
memory: {files: [AGENTS.md]}
