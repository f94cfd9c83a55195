name: OpenCode
tested: true
detect: [.opencode, opencode.json, opencode.jsonc]
skills:
  dir: .agents/skills
  reads: [.opencode/skills, .agents/skills, .claude/skills]
  call: /
agents:
  path: .opencode/agents/{name}.md
  format: markdown
  inherits_memory: true
  effort: per-agent
  efforts: [low, medium, high, xhigh, max]
  tiers:
    luna: {model: openai/gpt-6-luna, effort: medium}
    terra: {model: openai/gpt-6.1-terra, effort: medium}
    sol: {model: openai/gpt-6.1-sol, effort: medium}
