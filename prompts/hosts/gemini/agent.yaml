name: {{ agent.name|quote }}
description: {{ agent.description|quote }}
model: {{ agent.model|quote }}
{% if agent.is_reviewer %}
tools: [read_file, grep_search, glob, list_directory, run_shell_command]
{% endif %}
