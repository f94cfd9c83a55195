name: {{ agent.name|quote }}
description: {{ agent.description|quote }}
{% if agent.model %}
model: {{ agent.model|quote }}
{% endif %}
{% if agent.is_reviewer %}
allowed-tools: [read, grep, glob, exec]
{% endif %}
