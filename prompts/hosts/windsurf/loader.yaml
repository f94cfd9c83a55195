skills:
  keys: [triggers, argument-hint]
agents:
  quirks: [takes-any-key]
hooks:
  files: [.devin/hooks.v1.json]
memory:
  files: [AGENTS.md, .windsurfrules]
  rules: {dir: .devin/rules}
