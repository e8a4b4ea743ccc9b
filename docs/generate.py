"""Writes the CLI, key, MCP and rule references, and the server's greeting, from the code. Run it with `make docs`."""

import asyncio
import inspect
import tempfile
from pathlib import Path

import click

from soroban_memory.app.cli.root import SECTIONS, load
from soroban_memory.app.mcp.server import build_server, greeting
from soroban_memory.app.mcp.stdio import GREETING
from soroban_memory.app.tui.keymap import Keymap
from soroban_memory.scanner.model import CATEGORIES
from soroban_memory.scanner.rules.catalog import all_rules
from soroban_memory.store.project import Project

FOLDER = Path(__file__).parent / "reference"
GENERATED = "Generated from the code by `make docs`."


def table(heads, rows):
    def line(cells):
        return "| " + " | ".join(" ".join(str(cell).split()).replace("|", r"\|") for cell in cells) + " |"

    return "\n".join([line(heads), "|" + "---|" * len(heads), *map(line, rows)]) if rows else ""


def cli():
    yield "# Commands"
    yield f"{GENERATED} Every command takes `-C/--cwd DIR`, before or after its name."
    yield "Exit codes: 0 done, 1 failed, 2 misuse, 3 not found, 5 duplicate or refused. `check` and `hook` differ."
    sections = {section: names.split() for section, names in SECTIONS.items()}
    yield table(["Group", "Commands"], [(s, ", ".join(f"[{n}](#{n})" for n in names)) for s, names in sections.items()])
    for names in sections.values():
        for name in names:
            yield from command(name, load(name), level=2)


def command(name, found, level):
    ctx = click.Context(found)
    yield f"{'#' * level} {name}"
    yield inspect.cleandoc(found.help)
    own = [each for each in found.params if each.name not in ("help", "cwd")]
    yield table(["Argument", "Meaning"], [(f"`{each.get_help_record(ctx)[0]}`", each.help or "") for each in own])
    if isinstance(found, click.Group):
        for word, action in found.commands.items():
            yield from command(f"{name} {word}", action, level + 1)


def mcp():
    yield "# MCP tools"
    yield f"{GENERATED} [MCP](../mcp.md) says how to connect, and how replies are paged."
    with tempfile.TemporaryDirectory() as folder:
        tools = asyncio.run(build_server(Project(Path(folder))).list_tools())
    for tool in sorted(tools, key=lambda tool: tool.name):
        yield f"## {tool.name}"
        yield " ".join(tool.description.split()).replace("<", r"\<")
        required = tool.input_schema.get("required", ())
        rows = [
            (
                f"`{name}`",
                type_of(schema),
                "required" if name in required else schema.get("default", ""),
                schema.get("description", ""),
            )
            for name, schema in tool.input_schema.get("properties", {}).items()
        ]
        yield table(["Argument", "Type", "Default", "Meaning"], rows)
        if fields := (tool.output_schema or {}).get("properties"):
            yield f"Returns {', '.join(f'`{field}`' for field in fields)}."


def type_of(schema):
    if "enum" in schema:
        return ", ".join(f"`{value}`" for value in schema["enum"])
    if "anyOf" in schema:
        return " or ".join(map(type_of, schema["anyOf"]))
    if "maximum" in schema:
        return f"{schema['type']}, {schema.get('minimum', 0)} to {schema['maximum']}"
    return f"list of {type_of(schema['items'])}" if "items" in schema else schema.get("type", "any")


def rules():
    found = sorted(all_rules(), key=lambda rule: (CATEGORIES.index(rule.category), rule.severity != "warn", rule.id))
    yield "# Rules"
    yield f"{GENERATED} [Findings](../findings.md) says how to gate on them and how to accept one."
    rows = [(f"[{rule.id}](#{rule.id})", rule.category, rule.severity, rule.title) for rule in found]
    yield table(["Rule", "Category", "Severity", "Finds"], rows)
    for rule in found:
        yield from (f"## {rule.id}", inspect.cleandoc(rule.explanation), f"**Fix.** {inspect.cleandoc(rule.fix)}")


def keys():
    yield "# Keys"
    yield f"{GENERATED} `m r` is `m` and then `r`. [The TUI](../tui.md#settings) says how to change a key by its id."
    yield Keymap().markdown_table()


PAGES = {"cli.md": cli, "keys.md": keys, "mcp.md": mcp, "rules.md": rules}


def render(name):
    return "\n\n".join(filter(None, PAGES[name]())) + "\n"


if __name__ == "__main__":
    GREETING.write_text(greeting(), "utf-8", newline="\n")
    FOLDER.mkdir(exist_ok=True)
    for page in PAGES:
        (FOLDER / page).write_text(render(page), "utf-8", newline="\n")
