name: Qwen Code
detect: [.qwen, QWEN.md]
skills:
  dir: .agents/skills
  reads: [.qwen/skills, .agents/skills]
  call: /
agents:
  path: .qwen/agents/{name}.md
  format: markdown
  effort: unsupported
  tiers:
    luna: {model: fast}
    terra: {model: inherit}
    sol: {model: inherit}
