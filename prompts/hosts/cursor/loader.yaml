skills:
  keys: [paths, disable-model-invocation]
agents:
  keys: [name, description, model, readonly, is_background]
hooks:
  files: [.cursor/hooks.json]
  layout: flat
  events:
    [sessionStart, sessionEnd, preToolUse, postToolUse, postToolUseFailure, subagentStart, subagentStop,
     beforeShellExecution, afterShellExecution, beforeMCPExecution, afterMCPExecution, beforeReadFile, afterFileEdit,
     beforeSubmitPrompt, preCompact, stop, afterAgentResponse, afterAgentThought, beforeTabFileRead, afterTabFileEdit]
memory:
  files: [AGENTS.md, .cursorrules]
  rules: {dir: .cursor/rules}
