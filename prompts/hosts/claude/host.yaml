name: Claude Code
tested: true
detect: [.claude, CLAUDE.md]
skills:
  dir: .claude/skills
  reads: [.claude/skills]
  call: /
  extra_keys: [argument-hint]
memory: {file: CLAUDE.md}
agents:
  path: .claude/agents/{name}.md
  format: markdown
  inherits_memory: true
  effort: per-dispatch
  efforts: [low, medium, high, xhigh, max]
  tiers:
    luna: {model: haiku, effort: medium}
    terra: {model: sonnet, effort: medium}
    sol: {model: opus, effort: medium}
  models:
    [haiku, sonnet, opus, fable, inherit, claude-haiku-5-5, claude-sonnet-5-6, claude-sonnet-5-5, claude-opus-5-6,
     claude-opus-5-5, claude-fable-5-2]
settings:
  - {path: .claude/settings.json, template: hooks.json, hooks: true}
