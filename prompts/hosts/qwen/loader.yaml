skills:
  keys: [paths, user-invocable, hooks, model]
  clash: loads only one of them
agents:
  required: [name, description]
  keys: [model, tools, disallowedTools, approvalMode, color, background, modelConfig, runConfig]
hooks:
  files: [.qwen/settings.json]
  layout: grouped
  allows_comments: true
memory:
  files: [QWEN.md, AGENTS.md]
  import_depth: 5
