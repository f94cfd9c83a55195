name: {{ agent.name|quote }}
description: {{ agent.description|quote }}
model: {{ agent.model|quote }}
{# An effort in the role would beat the dispatch argument, so workers leave it to the dispatch. #}
{% if not agent.is_worker %}
model_reasoning_effort: {{ agent.effort }}
{% endif %}
