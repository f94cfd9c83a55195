name: Antigravity
detect: [.agent, .agents/rules]
skills:
  dir: .agents/skills
  reads: [.agents/skills, .agent/skills]
  call: /
agents:
  path: .agents/agents/{name}/agent.md
  format: markdown
  effort: unsupported
  tiers:
    luna: {model: flash_lite}
    terra: {model: flash}
    sol: {model: pro}
  models: [inherit, flash_lite, flash, pro]
