agents:
  quirks: [takes-any-key]
hooks:
  files: [.kiro/hooks/]
memory:
  files: [AGENTS.md]
  rules:
    dir: .kiro/steering
    mode:
      key: inclusion
      values: {always: [], manual: [], fileMatch: [fileMatchPattern], auto: [name, description]}
