"""Runs the plugin in Node against a stand-in for each of OpenCode's two plugin interfaces, and the real hooks."""

import json
import shutil
import subprocess

import pytest

from support.agents import PATH

DRIVER = """
const plugin = (await import(process.argv[1])).default
const directory = process.cwd(), sessionID = process.argv[2], input = (filePath) => ({ filePath })
const refusal = (call) => call.then(() => null, (error) => error.message)
let said
if (sessionID === "v1") {
  const hooks = await plugin.server({ directory }), result = { output: "ok" }
  const info = { id: "m1", role: "user", sessionID }, parts = [{ type: "text", text: "salary rounding" }]
  const messages = [{ info, parts }]
  await hooks["chat.message"]({ sessionID }, { message: info, parts })
  for (const _ of "ab") await hooks["experimental.chat.messages.transform"]({}, { messages })
  const system = messages[0].parts.slice(1).map((part) => part.text)
  const before = (path) => refusal(hooks["tool.execute.before"]({ sessionID, tool: "edit" }, { args: input(path) }))
  await hooks["tool.execute.after"]({ sessionID, tool: "edit", args: input("price.ts") }, result)
  said = [system.join(), await before("vendor/a"), await before("b"), result.output]
} else {
  const hooks = {}, hook = async (name, callback) => (hooks[name] = callback), system = []
  await plugin.setup({ location: { directory }, session: { hook }, tool: { hook }, event: { subscribe: () => [] } })
  await hooks.prompt({ sessionID, prompt: { text: "salary rounding" } })
  await hooks.context({ sessionID, system })
  const before = (path) => refusal(hooks["execute.before"]({ sessionID, tool: "edit", input: input(path) }))
  const after = { sessionID, tool: "edit", input: input("price.ts"), status: "completed", result: { content: "ok" } }
  await hooks["execute.after"](after)
  const text = (parts) => (Array.isArray(parts) ? parts.map((part) => part.text).join() : parts)
  said = [text(system), await before("vendor/a"), await before("b"), text(after.result.content)]
}
console.log(JSON.stringify(said))
"""
NODE = shutil.which("node")


@pytest.mark.skipif(not NODE, reason="needs Node")
@pytest.mark.parametrize("version", ["v1", "v2"])
def test_the_opencode_plugin_runs_the_hooks(cli, project, tmp_path, monkeypatch, version):
    (project.root / "price.ts").touch()
    cli("install", "--host", "opencode")
    cli("rule", "add", "The oracle is audited", "--deny-path", "vendor/**")
    cli("save", "--title", "Salary rounding favours the treasury", "--what", "Always")
    cli("save", "--title", "Seven decimals", "--what", "Always seven", "--anchor", "price.ts")
    plugin = shutil.copy(project.root / ".opencode/plugins/stellar-memory.js", tmp_path / "plugin.mjs")

    def drive(path):
        monkeypatch.setenv("PATH", path)
        command = [NODE, "--input-type=module", "-e", DRIVER, plugin, version]
        return json.loads(subprocess.run(command, cwd=project.root, capture_output=True, check=True).stdout)

    system, blocked, allowed, result = drive(PATH)
    assert system.count("The oracle is audited") == 1 and "favours the treasury" in system
    assert "The oracle is audited" in blocked and allowed is None
    assert result.startswith("ok") and "Seven decimals" in result
    assert drive("") == ["", None, None, "ok"], "a teammate without the program is not hindered"
