import pytest

from soroban_memory.app.services.memories import open_memories
from soroban_memory.store.memory import rules, saving
from soroban_memory.store.memory.model import Actor, Guard, MemoryFields
from soroban_memory.store.vault import layout
from support.agents import Agent


@pytest.fixture
def agent_of(project, monkeypatch, capsys):
    layout.create(project)
    return lambda host="claude", conversation="c1": Agent(project, monkeypatch, capsys, host, conversation)


@pytest.fixture
def agent(agent_of):
    return agent_of()


@pytest.fixture
def save(project):
    def save(title, what="", **fields):
        return saving.save(
            open_memories(project), MemoryFields(title, what or title, **fields), Actor("person", "Tester")
        ).id

    return save


@pytest.fixture
def rule(project):
    return lambda text, **guard: rules.add(open_memories(project), text, Actor("person", "Tester"), Guard(**guard)).id
