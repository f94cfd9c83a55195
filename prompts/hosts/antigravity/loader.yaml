models: [gemini-, flash_lite, flash, pro]
agents:
  quirks: [takes-any-key, drops-foreign-tool]
  tools: [view_file, grep_search]
hooks:
  files: [.agents/hooks.json]
memory:
  files: [AGENTS.md, GEMINI.md]
  rules:
    dir: .agents/rules
    cut_at_bytes: 24000
    mode: {key: trigger, required: true}
