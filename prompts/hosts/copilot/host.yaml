name: Copilot CLI
tested: true
detect: [.github/copilot-instructions.md, .github/agents, .github/skills]
skills:
  dir: .agents/skills
  reads: [.github/skills, .agents/skills, .claude/skills]
  call: /
  extra_keys: [argument-hint]
agents:
  path: .github/agents/{name}.agent.md
  format: markdown
  inherits_memory: true
  effort: per-agent
  efforts: [low, medium, high, xhigh, max]
  tiers:
    luna: {model: gpt-6-luna, effort: medium}
    terra: {model: gpt-5.6-terra, effort: medium}
    sol: {model: gpt-6.1-sol, effort: medium}
  models: [gpt-5.6-luna, gpt-5.6-terra, gpt-5.6-sol, gpt-6-luna, gpt-6.1-sol, claude-haiku-5.5, claude-sonnet-5.5, claude-opus-5.5]
settings:
  - {path: .github/hooks/cf-gen.json, template: hooks.json, hooks: true}
