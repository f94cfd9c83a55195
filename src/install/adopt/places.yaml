# Where else cc-sdd writes files that each host loads, besides the skill folders and AGENTS.md.
antigravity: {memory: [GEMINI.md]}
claude: {memory: [CLAUDE.md], folders: [.claude/commands/kiro, .claude/agents/kiro]}
codex: {folders: [.codex/agents, .codex/prompts]}
copilot: {memory: [CLAUDE.md, GEMINI.md], folders: [.github/prompts]}
cursor: {folders: [.cursor/commands/kiro]}
gemini: {memory: [GEMINI.md], folders: [.gemini/agents, .gemini/commands/kiro]}
opencode: {folders: [.opencode/commands, .opencode/agents/kiro]}
qwen: {memory: [QWEN.md], folders: [.qwen/commands/kiro]}
windsurf: {folders: [.windsurf/workflows]}
