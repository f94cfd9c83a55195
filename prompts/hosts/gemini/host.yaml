name: Gemini CLI
tested: true
detect: [.gemini, GEMINI.md]
trust: Trust the folder and approve the cf-* agents when Gemini CLI asks; it asks again after they change.
skills:
  dir: .agents/skills
  reads: [.agents/skills, .gemini/skills]
  call: /
memory: {file: GEMINI.md}
agents:
  path: .gemini/agents/{name}.md
  format: markdown
  inherits_memory: true
  effort: per-agent
  efforts: [low, medium, high]
  tiers:
    luna: {model: flash-lite, effort: medium}
    terra: {model: flash, effort: medium}
    sol: {model: pro, effort: medium}
  models: [flash-lite, flash, pro, inherit, gemini-3.5-flash-lite, gemini-3.8-flash, gemini-3.1-pro-preview]
settings:
  - {path: .gemini/settings.json, template: efforts.json}
  - {path: .gemini/settings.json, template: hooks.json, hooks: true}
