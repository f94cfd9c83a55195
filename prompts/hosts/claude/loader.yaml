models: [claude-, haiku, sonnet, opus, opusplan, fable]
plugin: .claude-plugin/plugin.json
skills:
  quirks: [drops-nested, cuts-at-dashes, drops-wrapped-description, runs-commands]
  keys:
    [argument-hint, arguments, when_to_use, disable-model-invocation, user-invocable, paths, model, effort, context,
     agent, disallowed-tools, hooks, shell, version]
  arguments: from-zero
  listing_characters: 8000
agents:
  required: [name, description]
  keys:
    [model, effort, tools, disallowedTools, maxTurns, skills, omitClaudeMd, permissionMode, mcpServers, hooks, memory,
     background, isolation, color, initialPrompt]
  quirks: [drops-colon-name, cuts-at-dashes, widens-tool-patterns]
  mistaken: {allowed-tools: tools, reasoning_effort: effort, reasoning-effort: effort, model_reasoning_effort: effort}
  effort_key: effort
  tools:
    [Agent, AskUserQuestion, Bash, Edit, Glob, Grep, NotebookEdit, Read, Skill, Task, TodoWrite, WebFetch, WebSearch, Write]
hooks:
  files: [.claude/settings.json, .claude/settings.local.json]
  layout: grouped
  setting_types: {model: string, env: object, permissions: object}
  events:
    [SessionStart, SessionEnd, Setup, UserPromptSubmit, PreToolUse, PostToolUse, PostToolUseFailure, PermissionRequest,
     PermissionDenied, Notification, SubagentStart, SubagentStop, Stop, StopFailure, PreCompact, PostCompact,
     TaskCreated, TaskCompleted, TeammateIdle, ConfigChange, CwdChanged, FileChanged, InstructionsLoaded,
     WorktreeCreate, WorktreeRemove, Elicitation, ElicitationResult]
  root_variable: CLAUDE_PROJECT_DIR
memory:
  files: [CLAUDE.md, CLAUDE.local.md, AGENTS.md]
  import_depth: 4
  warns_past_characters: 40000
  rules: {dir: .claude/rules}
