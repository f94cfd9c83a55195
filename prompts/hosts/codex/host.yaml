name: Codex
tested: true
detect: [.codex]
trust: Trust the project when Codex asks, or it will not load the cf-* agents.
skills:
  dir: .agents/skills
  reads: [.agents/skills, .codex/skills]
  call: $
agents:
  path: .codex/agents/{name}.toml
  format: toml
  inherits_memory: true
  effort: per-dispatch
  efforts: [low, medium, high, xhigh, max]
  tiers:
    luna: {model: gpt-6-luna, effort: medium}
    terra: {model: gpt-6.1-terra, effort: medium}
    sol: {model: gpt-6.2-sol, effort: medium}
  models:
    [gpt-6-luna, gpt-5.6-luna, gpt-6.1-terra, gpt-5.6-terra, gpt-6.2-sol, gpt-6.1-sol, gpt-6-sol, gpt-5.6-sol,
     gpt-6.3-astra, gpt-6.2-astra, gpt-6-astra, gpt-5.5]
settings:
  - {path: .codex/hooks.json, template: hooks.json, hooks: true}
