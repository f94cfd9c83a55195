description: {{ agent.description|quote }}
mode: subagent
model: {{ agent.model|quote }}
variant: {{ agent.effort }}
{% if agent.is_reviewer %}
permission: {edit: deny}
{% endif %}
