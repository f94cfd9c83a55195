name: Cursor
detect: [.cursor, .cursorrules]
skills:
  dir: .agents/skills
  reads: [.cursor/skills, .agents/skills, .claude/skills, .codex/skills]
  call: /
agents:
  path: .cursor/agents/{name}.md
  format: markdown
  effort: per-agent
  efforts: [low, medium, high, xhigh]
  tiers:
    luna: {model: gpt-5.6-luna, effort: medium}
    terra: {model: gpt-5.6-terra, effort: medium}
    sol: {model: gpt-5.6-sol, effort: medium}
