name: {{ agent.name|quote }}
description: {{ agent.description|quote }}
model: {{ agent.model|quote }}
reasoning-effort: {{ agent.effort }}
{% if agent.is_reviewer %}
tools: [read, search, execute]
{% endif %}
include-custom-instructions: true
