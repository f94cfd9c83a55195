name: {{ agent.name|quote }}
description: {{ agent.description|quote }}
model: {{ agent.model|quote }}
tools: {{ "[read, shell]" if agent.is_reviewer else "[read, write, shell]" }}
