models: [gpt-, codex-, o1, o3, o3-, o4-]
skills:
  quirks: [drops-bom, drops-link, counts-copies]
  arguments: literal
  clash: loads both, and a call by that name then gets neither
  sidecar: agents/openai.yaml
agents:
  required: [name, description, developer_instructions]
  # A role is a layer of configuration, so it may also hold the keys of config.toml.
  keys:
    [model, model_reasoning_effort, model_reasoning_summary, model_verbosity, model_provider, model_providers,
     model_context_window, model_auto_compact_token_limit, model_instructions_file, nickname_candidates, sandbox_mode,
     sandbox_workspace_write, approval_policy, mcp_servers, skills, features, tools, web_search, personality,
     service_tier, shell_environment_policy, hooks, agents, apps, permissions, default_permissions, project_doc_max_bytes]
  quirks: [drops-unknown-key]
  mistaken:
    effort: model_reasoning_effort
    reasoning_effort: model_reasoning_effort
    instructions: developer_instructions
    prompt: developer_instructions
  inert: {sandbox_mode: read-only}
  effort_key: model_reasoning_effort
  more_efforts: [none, minimal, ultra, persistent]
  missing_efforts:
    gpt-6-luna: [ultra, persistent]
    gpt-5.6-luna: [ultra, persistent]
    gpt-5.5: [max, ultra, persistent]
hooks:
  files: [.codex/hooks.json]
  layout: grouped
  only_keys: [hooks, description]
  events:
    [SessionStart, SessionEnd, UserPromptSubmit, PreToolUse, PostToolUse, SubagentStart, SubagentStop, Stop,
     PreModelRequest, PostModelRequest, PermissionRequest, PreCompact, PostCompact, Interrupt]
  blind_matchers: {spawn_agent: .*spawn_agent, Agent: .*spawn_agent}
memory:
  files: [AGENTS.md, AGENTS.override.md]
  replacement: AGENTS.override.md
  chain: {bytes: 32768, file: .codex/config.toml, key: project_doc_max_bytes}
