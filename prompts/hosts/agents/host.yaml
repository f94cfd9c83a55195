name: Any AGENTS.md host
skills:
  dir: .agents/skills
  reads: [.agents/skills]
