# What can stand between a host and a correct install. Paths in `home_skills` and `trust_store` start at the home folder.
claude:
  home_skills: [.claude/skills]
  hook_switch: {key: disableAllHooks, files: [.claude/settings.local.json, .claude/settings.json]}
codex:
  home_skills: [.agents/skills, .codex/skills]
  needs_unique_names: true
  needs_plain_skill_files: true
  memory: {max_bytes: 32768, limit_key: project_doc_max_bytes, config: .codex/config.toml, replaced_by: AGENTS.override.md}
  trust_store: {file: .codex/config.toml, folder_variable: CODEX_HOME, format: projects-toml}
  hook_trust: Trust each cf-gen hook when Codex asks; it silently skips a hook that is new or changed until you do.
copilot:
  hook_trust: Trust the folder (--trust-folder when headless), or Copilot CLI silently skips the hooks.
gemini:
  trust_store: {file: .gemini/trustedFolders.json, format: folders-json}
