skills:
  quirks: [strict-yaml, drops-long-description, drops-list-hint]
  keys: [argument-hint, disable-model-invocation, user-invocable]
  arguments: from-zero
  clash: loads only one of them, without a word
agents:
  required: [description]
  keys:
    [name, model, reasoning-effort, tools, include-custom-instructions, target, infer, mcp-servers, metadata, handoffs,
     agents, argument-hint, user-invocable, disable-model-invocation, skills, hooks]
  mistaken: {reasoningEffort: reasoning-effort, reasoning_effort: reasoning-effort, effort: reasoning-effort}
  effort_key: reasoning-effort
  more_efforts: [none, minimal]
hooks:
  files: [.github/hooks/]
  layout: flat
  command_keys: [bash, powershell, command]
  events:
    [sessionStart, sessionEnd, userPromptSubmitted, preToolUse, postToolUse, postToolUseFailure, errorOccurred, agentStop,
     subagentStart, subagentStop, preCompact, permissionRequest, notification, SessionStart, SessionEnd, UserPromptSubmit,
     PreToolUse, PostToolUse, PreCompact, SubagentStart, SubagentStop, Stop]
memory:
  files: [copilot-instructions.md, AGENTS.md, CLAUDE.md, GEMINI.md]
  rules: {dir: .github/instructions}
