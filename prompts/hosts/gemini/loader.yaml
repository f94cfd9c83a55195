models: [gemini-, flash-lite, flash, pro, auto]
skills:
  quirks: [drops-nameless, drops-nested]
  arguments: literal
  clash: loads only one of them
agents:
  required: [name, description]
  keys: [kind, display_name, model, tools, temperature, max_turns, timeout_mins, mcp_servers, mcpServers]
  quirks: [drops-unknown-key, drops-foreign-tool, needs-tool-list]
  tools:
    [read_file, read_many_files, write_file, replace, glob, grep_search, list_directory, run_shell_command, web_fetch,
     google_web_search, activate_skill, write_todos]
hooks:
  files: [.gemini/settings.json]
  layout: grouped
  allows_comments: true
  timeout_in_ms: true
  events:
    [SessionStart, SessionEnd, BeforeAgent, AfterAgent, BeforeModel, AfterModel, BeforeToolSelection, BeforeTool,
     AfterTool, PreCompress, Notification]
  root_variable: GEMINI_PROJECT_DIR
memory:
  files: [GEMINI.md, AGENTS.md]
  import_depth: 5
