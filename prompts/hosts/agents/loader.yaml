# Only the Agent Skills specification is known of this host.
memory: {files: [AGENTS.md]}
