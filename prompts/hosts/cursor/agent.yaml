name: {{ agent.name|quote }}
description: {{ agent.description|quote }}
model: {{ (agent.model ~ "[effort=" ~ agent.effort ~ "]")|quote }}
{% if agent.is_reviewer %}
readonly: true
{% endif %}
