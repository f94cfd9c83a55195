name: {{ agent.name|quote }}
description: {{ agent.description|quote }}
model: {{ agent.model|quote }}
{% if agent.is_reviewer %}
disallowedTools: [write_file, edit]
{% endif %}
