name: Windsurf
detect: [.windsurf, .devin]
skills:
  dir: .agents/skills
  reads: [.agents/skills, .devin/skills, .windsurf/skills, .claude/skills]
  call: /
agents:
  path: .devin/agents/{name}.md
  format: markdown
  effort: unsupported
  tiers: {luna: {}, terra: {}, sol: {}}
